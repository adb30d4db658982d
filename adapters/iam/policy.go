package iam

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// grant is one member in one role under one condition.
type grant struct {
	Role      string    `json:"role"`
	Member    string    `json:"member"`
	Condition condition `json:"condition,omitzero"`
}

type condition struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Expression  string `json:"expression,omitempty"`
}

func conditionIn(doc driver.JSON) condition {
	return condition{driver.Text(doc, "condition.title"), driver.Text(doc, "condition.description"), driver.Text(doc, "condition.expression")}
}

// part is the grant as the engine keeps it on the object, equal for equal grants.
func (g grant) part() engine.Part {
	g.Member = canonicalMember(g.Member)
	text, _ := json.Marshal(g) // strings only
	return engine.Part(text)
}

func (g grant) String() string { return g.Member + " as " + g.Role }

func grantsOf(parts []engine.Part) (grants []grant) {
	for _, part := range parts {
		var g grant
		if json.Unmarshal([]byte(part), &g) == nil && g.Member != "" {
			grants = append(grants, g)
		}
	}
	return grants
}

// canonicalMember folds the case of an address, as IAM does. Other identifiers are exact.
func canonicalMember(member string) string {
	if kind, address, _ := strings.Cut(member, ":"); slices.Contains([]string{"user", "group", "serviceAccount", "domain"}, kind) {
		return kind + ":" + strings.ToLower(address)
	}
	return member
}

func (g grant) isBinding(binding driver.JSON) bool {
	return binding["role"] == g.Role && conditionIn(binding) == g.Condition
}

func (g grant) isMember(member any) bool {
	text, _ := member.(string)
	return canonicalMember(text) == canonicalMember(g.Member)
}

// isOrWasMember also recognises what is left in a policy of an account that has been deleted.
func (g grant) isOrWasMember(member any) bool {
	text, _ := member.(string)
	former, deleted := strings.CutPrefix(text, "deleted:")
	former, _, _ = strings.Cut(former, "?uid=")
	return g.isMember(member) || deleted && g.isMember(former)
}

// policy is an IAM policy as the API has it, so that what holdfast does not know
// of it is written back as it was. Edits replace its bindings and leave the old
// ones untouched.
type policy driver.JSON

func (p policy) contains(g grant, isMember func(any) bool) bool {
	return slices.ContainsFunc(driver.Items(p, "bindings"), func(binding driver.JSON) bool {
		members, _ := binding["members"].([]any)
		return g.isBinding(binding) && slices.ContainsFunc(members, isMember)
	})
}

func (p policy) add(g grant) {
	if p.contains(g, g.isMember) {
		return
	}
	bindings := driver.Items(p, "bindings")
	i := slices.IndexFunc(bindings, g.isBinding)
	if i < 0 {
		i, bindings = len(bindings), append(bindings, driver.JSON{"role": g.Role})
		if g.Condition != (condition{}) {
			fields := driver.JSON{"title": g.Condition.Title, "description": g.Condition.Description, "expression": g.Condition.Expression}
			maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "" })
			bindings[i]["condition"] = fields
		}
	}
	members, _ := bindings[i]["members"].([]any)
	bindings[i] = withMembers(bindings[i], append(slices.Clip(members), g.Member))
	p.setBindings(bindings)
}

func (p policy) remove(g grant) {
	bindings := driver.Items(p, "bindings")
	for i, binding := range bindings {
		if members, _ := binding["members"].([]any); g.isBinding(binding) {
			bindings[i] = withMembers(binding, slices.DeleteFunc(slices.Clone(members), g.isOrWasMember))
		}
	}
	p.setBindings(bindings)
}

func withMembers(binding driver.JSON, members []any) driver.JSON {
	binding = maps.Clone(binding)
	binding["members"] = members
	return binding
}

func (p policy) setBindings(bindings []driver.JSON) {
	kept := []any{}
	for _, binding := range bindings {
		if members, _ := binding["members"].([]any); len(members) > 0 {
			kept = append(kept, binding)
		}
	}
	p["bindings"] = kept
}

// policyBatch reads a policy once for all the objects on it, and writes all their
// changes at once, under the etag of that read.
var policyBatch = &driver.Batch{
	Read: driver.ReadPolicies,
	Write: func(ctx context.Context, batch []*driver.Resource) (driver.Result, error) {
		edited := policy(maps.Clone(batch[0].Live))
		for _, r := range batch {
			for _, g := range grantsOf(r.Terms.Release) {
				edited.remove(g)
			}
		}
		for _, r := range batch {
			for _, g := range missingGrants(r) {
				edited.add(g)
			}
		}
		return batch[0].SetPolicy(ctx, edited)
	},
}
