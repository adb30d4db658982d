package compute

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

func isDefaultSecurityRule(rule driver.JSON) bool {
	return driver.Text(rule, "priority") == "2147483647"
}

// spareDefaultSecurityRule leaves the default rule alone where the spec lacks it,
// since it cannot be removed. It also refuses two rules that would take turns.
func spareDefaultSecurityRule(_ context.Context, r *driver.Resource) error {
	wanted, seen := driver.Items(r.Want, "rules"), map[string]bool{}
	for _, rule := range wanted {
		priority := driver.Text(rule, "priority")
		if seen[priority] {
			return driver.Invalid("spec.rule: two rules have the priority %s", priority)
		}
		seen[priority] = true
	}
	if live, _ := r.Live["rules"].([]any); !slices.ContainsFunc(wanted, isDefaultSecurityRule) {
		r.Live["rules"] = slices.DeleteFunc(live, func(rule any) bool { return isDefaultSecurityRule(rule.(driver.JSON)) })
	}
	return nil
}

// editSecurityRule changes one rule. New rules come first and removals last, so
// that a request meets its new rule before it loses its old one.
func editSecurityRule(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	edits, err := r.EditsTo(ctx, "rules")
	switch {
	case err != nil:
		return driver.Result{}, err
	case len(edits.Added) > 0:
		return r.Call(ctx, driver.Call{Method: "addRule", Body: edits.Added[0]})
	case len(edits.Changed) > 0:
		// The default rule is the last to change, as all that no other matches falls to it.
		i := slices.IndexFunc(edits.Changed, func(c driver.ItemChange) bool { return !isDefaultSecurityRule(c.Want) })
		change := edits.Changed[max(i, 0)]
		query := url.Values{"priority": {driver.Text(change.Want, "priority")}, "updateMask": {securityMask(change.Want, change.Live)}}
		return r.Call(ctx, driver.Call{Method: "patchRule", Query: query, Body: change.Want})
	case len(edits.Removed) > 0:
		return r.Call(ctx, driver.Call{Method: "removeRule", Query: url.Values{"priority": {driver.Text(edits.Removed[0], "priority")}}})
	}
	return driver.Result{}, nil
}

// patchSecurityPolicy adds a mask, without which this API clears nothing.
func patchSecurityPolicy(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.UpdateCall("")
	call.Query.Set("updateMask", securityMask(r.Patch(), nil))
	return r.Call(ctx, call)
}

// securityMask names each value that want sets, and each field that only live has.
func securityMask(want, live driver.JSON) string {
	var paths []string
	var walk func(prefix string, want, live driver.JSON)
	walk = func(prefix string, want, live driver.JSON) {
		for name, value := range want {
			if block, _ := value.(driver.JSON); len(block) > 0 {
				liveBlock, _ := live[name].(driver.JSON)
				walk(prefix+name+".", block, liveBlock)
			} else if name != "priority" {
				paths = append(paths, prefix+name)
			}
		}
		for name := range live {
			if _, wanted := want[name]; !wanted {
				paths = append(paths, prefix+name)
			}
		}
	}
	walk("", want, live)
	slices.Sort(paths)
	return strings.Join(paths, ",")
}
