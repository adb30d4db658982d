package sim

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Policy returns r's IAM policy, with its conditions. It must not be changed.
func (c *Call) Policy(r *Resource) Object {
	if policy := c.cloud.policies[r.key()]; policy != nil {
		return policy
	}
	return Object{"etag": "ACAB"}
}

// holds reports whether member has one of roles on r itself. Conditions are
// not evaluated, so a conditional binding gives nothing.
func (c *Call) holds(r *Resource, member string, roles ...string) bool {
	return r != nil && slices.ContainsFunc(c.Policy(r).Objects("bindings"), func(b Object) bool {
		return slices.Contains(roles, b.Str("role")) && !b.Has("condition") && slices.Contains(b.List("members"), any(member))
	})
}

func hasConditions(policy Object) bool {
	return slices.ContainsFunc(policy.Objects("bindings"), func(b Object) bool { return b.Has("condition") })
}

// GetPolicy is the standard getIamPolicy.
func GetPolicy(c *Call) (Object, error) {
	r, err := c.Target()
	if err != nil {
		return nil, err
	}
	if c.visible(r) == nil {
		return nil, c.missing(c.Name)
	}
	version := cmp.Or(c.Query.Get("options.requestedPolicyVersion"), c.Query.Get("optionsRequestedPolicyVersion"),
		text(c.Body.Get("options.requestedPolicyVersion")), "1")
	if !slices.Contains([]string{"0", "1", "3"}, version) {
		return nil, Invalid("Invalid policy version %s: it must be 1 or 3.", version)
	}
	return c.policyView(r, version == "3"), nil
}

// policyView shows a policy. Version 1 disguises conditional bindings.
func (c *Call) policyView(r *Resource, withConditions bool) Object {
	view := c.Policy(r).Clone()
	if c.cloud.policies[r.key()] != nil {
		view["version"] = 1
	}
	for _, binding := range view.Objects("bindings") {
		if condition := binding["condition"]; condition != nil && withConditions {
			view["version"] = 3
		} else if condition != nil {
			binding["role"] = fmt.Sprintf("%s_withcond_%08x", binding["role"], crc32.ChecksumIEEE([]byte(Fingerprint(condition))))
			delete(binding, "condition")
		}
	}
	if r.Collection.service == "storage" {
		view["kind"], view["resourceId"] = "storage#policy", "projects/_/buckets/"+r.ID()
	}
	return view
}

// SetPolicy is the standard setIamPolicy.
func SetPolicy(c *Call) (Object, error) {
	r, err := c.Target()
	if err != nil {
		return nil, err
	}
	given, current := c.Body.Obj("policy"), c.Policy(r)
	if c.Service == "storage" || given == nil && c.Body.Has("bindings") {
		given = c.Body
	}
	etag, version := given.Str("etag"), given.Int("version")
	switch {
	case given == nil:
		return nil, Invalid("The request has no policy.")
	case etag != "" && etag != current.Str("etag"):
		return nil, c.Stale("policy's etag")
	case version != 0 && version != 1 && version != 3:
		return nil, Invalid("Invalid policy version %d: it must be 1 or 3.", version)
	case version != 3 && (hasConditions(given) || etag != "" && hasConditions(current)):
		return nil, Invalid("A policy that has conditions must be written as version 3.")
	}

	mask := "bindings,auditConfigs"
	if c.route.api.Schemas[c.route.Request]["updateMask"] != nil {
		mask = cmp.Or(c.Body.Str("updateMask"), "bindings,etag")
	}
	next := current.Clone()
	for field := range strings.SplitSeq(mask, ",") {
		switch field = camelCase(strings.TrimSpace(field)); field {
		case "bindings", "auditConfigs":
			if next.Set(field, given[field]); len(next.List(field)) == 0 {
				next.Delete(field)
			}
		case "etag", "version":
		default:
			return nil, Invalid("Invalid update mask: %q is not a field of Policy.", field)
		}
	}
	if err := c.checkBindings(r, next.Objects("bindings")); err != nil {
		return nil, err
	}
	return c.Commit(r, func() (Object, error) {
		c.savePolicy(r, next)
		return c.policyView(r, true), nil
	})
}

const emailPattern = `[^@\s:]+@[^@\s]+\.[^@\s]+`

var (
	rolePattern   = regexp.MustCompile(`^((projects|organizations)/[^/]+/)?roles/[\w.]+$`)
	memberPattern = regexp.MustCompile(`^(allUsers|allAuthenticatedUsers` +
		`|(user|group|serviceAccount):` + emailPattern +
		`|deleted:(user|group|serviceAccount):` + emailPattern + `\?uid=\d+` +
		`|serviceAccount:\S+\.svc\.id\.goog\[[^/\s]+/[^/\s]+\]` +
		`|domain:[^@\s]+\.[^@\s]+|project(Owner|Editor|Viewer):\S+|(deleted:)?principal(Set|Hierarchy)?://\S+)$`)
	projectAccount = regexp.MustCompile(`^serviceAccount:([^@]+@[^@]+\.iam\.gserviceaccount\.com)$`)
	serviceAgent   = regexp.MustCompile(`^(service-([a-z]+-)?\d+|[pfob]\d+-.*|(bq|project)-\d+|\d.*)@|@(gcp-sa-.*|system)\.iam\.`)
	basicRoles     = []string{"roles/owner", "roles/editor", "roles/viewer"}
)

func (c *Call) checkBindings(r *Resource, bindings []Object) error {
	entries := 0
	current := c.Policy(r).Objects("bindings")
	for _, binding := range bindings {
		role := binding.Str("role")
		isNew := !slices.ContainsFunc(current, func(b Object) bool { return b.Str("role") == role })
		switch {
		case !rolePattern.MatchString(role) || strings.Contains(role, "_withcond_"):
			return Invalid("Role %q is not supported for this resource.", role)
		case isNew && collectionOf("iam", role) != nil && c.Find("iam", role) == nil:
			return Invalid("Role (%s) does not exist in the resource's hierarchy.", role)
		case binding.Has("condition") && (binding.Str("condition.expression") == "" || binding.Str("condition.title") == ""):
			return Invalid("The condition on %s needs a title and an expression.", role)
		case binding.Has("condition") && slices.Contains(basicRoles, role):
			return Invalid("The basic role %s cannot have a condition.", role)
		}
		for _, member := range binding.Strings("members") {
			entries++
			if c.cloud.members[strings.ToLower(member)][r.key()] {
				continue
			}
			if err := c.checkMember(member); err != nil {
				return err
			}
		}
	}
	if entries > 1500 {
		return Invalid("The number of members in the policy (%d) is larger than the maximum allowed size 1,500.", entries)
	}
	return nil
}

func (c *Call) checkMember(member string) error {
	if !memberPattern.MatchString(member) {
		return Invalid("The member %q is of an unknown type, or malformed.", member)
	}
	if found := projectAccount.FindStringSubmatch(member); found != nil && !serviceAgent.MatchString(found[1]) {
		if account := c.serviceAccount(found[1]); account == nil || c.visible(account) == nil {
			return Invalid("Service account %s does not exist.", found[1])
		}
	}
	return nil
}

func (c *Call) serviceAccount(email string) *Resource {
	return c.Find("iam", "projects/-/serviceAccounts/"+strings.ToLower(email))
}

// tidy merges the bindings of one role and condition, sorts them and drops the empty.
func tidy(bindings []Object) []Object {
	first, members := map[string]Object{}, map[string][]string{}
	for _, binding := range bindings {
		id := binding.Str("role") + " " + Fingerprint(binding["condition"])
		if listed := binding.Strings("members"); len(listed) > 0 {
			first[id], members[id] = binding, append(members[id], listed...)
		}
	}
	var merged []Object
	for _, id := range slices.Sorted(maps.Keys(first)) {
		binding := Object{"role": first[id]["role"]}
		binding.Set("members", slices.Compact(slices.Sorted(slices.Values(members[id]))))
		binding.Set("condition", first[id]["condition"])
		merged = append(merged, binding)
	}
	return merged
}

func (c *Call) savePolicy(r *Resource, policy Object) {
	bindings := tidy(policy.Objects("bindings"))
	if policy.Set("bindings", bindings); len(bindings) == 0 {
		policy.Delete("bindings")
	}
	policy["etag"] = c.NewEtag()
	c.replacePolicy(r, policy)
}

func (c *Call) dropPolicy(r *Resource) {
	if c.cloud.policies[r.key()] != nil {
		c.replacePolicy(r, nil)
	}
}

func (c *Call) replacePolicy(r *Resource, policy Object) {
	old := c.cloud.policies[r.key()]
	for _, member := range membersOf(old) {
		c.cloud.members.remove(member, r.key())
	}
	for _, member := range membersOf(policy) {
		c.cloud.members.add(member, r.key())
	}
	if c.cloud.policies[r.key()] = policy; policy == nil {
		delete(c.cloud.policies, r.key())
	}
	c.publishPolicy(r, old, policy)
}

func membersOf(policy Object) []string {
	var members []string
	for _, binding := range policy.Objects("bindings") {
		for _, member := range binding.Strings("members") {
			members = append(members, strings.ToLower(member))
		}
	}
	return members
}

// RenameMember replaces a member in every policy that has it.
func (c *Call) RenameMember(from, to string) {
	for _, holder := range c.cloud.members.holders(strings.ToLower(from)) {
		r := c.cloud.resources[holder]
		policy := c.Policy(r).Clone()
		policy.Rewrite("bindings.members", func(member any) any {
			if strings.EqualFold(text(member), from) {
				return to
			}
			return member
		})
		c.savePolicy(r, policy)
	}
}

// testPermissions grants whatever is asked to a caller that may write, and
// the permissions to get and list to one that may only read.
func testPermissions(c *Call) (Object, error) {
	if _, err := c.Target(); err != nil {
		return nil, err
	}
	asked := append(c.Body.Strings("permissions"), c.Query["permissions"]...)
	held := slices.DeleteFunc(asked, func(permission string) bool {
		return !c.may(c.scope(), !readVerb.MatchString(permission[strings.LastIndex(permission, ".")+1:]))
	})
	if len(held) == 0 {
		return Object{}, nil
	}
	return Object{"permissions": held}, nil
}
