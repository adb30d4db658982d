package services

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "firewallPolicies", Asset: "compute.googleapis.com/FirewallPolicy",
		ID:       sim.ServerPicked(12),
		Required: []string{"shortName"},
		// Rules and associations change only through their own verbs.
		Immutable: []string{"shortName", "rules", "associations"},
		Refs:      []sim.Ref{{Field: "rules.targetResources", Weak: true}},
		Prepare:   prepareFirewallPolicy,
		Listed:    func(c *sim.Call, r *sim.Resource) bool { return r.Data.Str("parent") == c.Query.Get("parentId") },
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Has("associations") {
				return sim.Invalid("The firewall policy '%s' is still associated.", r.Name).Because("resourceInUseByAnotherResource")
			}
			return nil
		},
		Verbs: map[string]sim.Handler{
			"patch":             unlessBusy(sim.Patch),
			"getRule":           getFirewallPolicyRule,
			"addRule":           unlessBusy(sim.Edit(addFirewallPolicyRule)),
			"patchRule":         unlessBusy(sim.Edit(patchFirewallPolicyRule)),
			"removeRule":        unlessBusy(sim.Edit(removeFirewallPolicyRule)),
			"addAssociation":    unlessBusy(sim.Edit(addFirewallPolicyAssociation)),
			"removeAssociation": unlessBusy(sim.Edit(removeFirewallPolicyAssociation)),
		},
	})
}

const (
	firewallPolicies = "locations/global/firewallPolicies/"
	// firstDefaultPolicyRule is the priority of the first of the four rules that every policy ends with.
	firstDefaultPolicyRule = 2147483644
)

func isFolderOrOrganization(name string) bool {
	return strings.HasPrefix(name, "folders/") || strings.HasPrefix(name, "organizations/")
}

func prepareFirewallPolicy(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if old == nil {
		parent := c.Query.Get("parentId")
		if !isFolderOrOrganization(parent) {
			return sim.Invalid("Invalid value for field 'parentId': '%s' is neither a folder nor an organization.", parent)
		}
		for _, other := range c.Under("compute", firewallPolicies) {
			if other.Data.Str("shortName") == data.Str("shortName") {
				return sim.Invalid("Invalid value for field 'resource.shortName': '%s' is already used in the organization.", data.Str("shortName"))
			}
		}
		data.Merge(sim.Object{"parent": parent, "displayName": data["shortName"], "rules": defaultFirewallPolicyRules()})
	}
	rules, tuples := data.Objects("rules"), int64(0)
	for _, rule := range rules {
		if !slices.Contains([]string{"allow", "deny", "goto_next", "apply_security_profile_group"}, rule.Str("action")) || !rule.Has("match.layer4Configs") {
			return sim.Invalid("Invalid value for the rule at priority %d: it needs a known action, and layer 4 configs.", rule.Int("priority"))
		}
		count := len(rule.List("match.layer4Configs")) + len(rule.List("match.srcIpRanges")) + len(rule.List("match.destIpRanges"))
		rule.Merge(sim.Object{"kind": "compute#firewallPolicyRule", "ruleTupleCount": count})
		rule.Default("description", "")
		tuples += int64(count)
	}
	slices.SortFunc(rules, func(a, b sim.Object) int { return cmp.Compare(a.Int("priority"), b.Int("priority")) })
	data.Merge(sim.Object{"rules": rules, "ruleTupleCount": tuples, "id": next.ID(), "selfLinkWithId": sim.SelfLink(next.Name + "/" + next.ID())})
	return nil
}

func defaultFirewallPolicyRules() (rules []sim.Object) {
	for _, everywhere := range []string{"::/0", "0.0.0.0/0"} {
		for _, way := range [][2]string{{"EGRESS", "destIpRanges"}, {"INGRESS", "srcIpRanges"}} {
			rules = append(rules, sim.Object{
				"priority": firstDefaultPolicyRule + len(rules), "action": "goto_next", "direction": way[0], "enableLogging": false,
				"match": sim.Object{way[1]: []string{everywhere}, "layer4Configs": []sim.Object{{"ipProtocol": "all"}}},
			})
		}
	}
	return rules
}

// firewallPolicyRule finds the rule that a call names. A missing one is a 400.
func firewallPolicyRule(c *sim.Call, policy sim.Object) (sim.Object, error) {
	priority, _ := strconv.Atoi(c.Query.Get("priority")) // the tables have checked it
	if rule := computeItemWhere(policy.Objects("rules"), "priority", priority); rule != nil {
		return rule, nil
	}
	return nil, sim.Invalid("Invalid value for field 'priority': '%d'. The firewall policy has no rule there.", priority)
}

func getFirewallPolicyRule(c *sim.Call) (sim.Object, error) {
	policy, err := sim.Get(c)
	if err != nil {
		return nil, err
	}
	return firewallPolicyRule(c, policy)
}

func addFirewallPolicyRule(c *sim.Call, policy sim.Object) error {
	if !c.Body.Has("priority") || computeItemWhere(policy.Objects("rules"), "priority", c.Body["priority"]) != nil {
		return sim.Invalid("Invalid value for field 'resource.priority': '%d'. Each rule needs a priority of its own.", c.Body.Int("priority"))
	}
	policy.Set("rules", append(policy.Objects("rules"), c.Body))
	return nil
}

func patchFirewallPolicyRule(c *sim.Call, policy sim.Object) error {
	rule, err := firewallPolicyRule(c, policy)
	if err == nil {
		rule.Merge(c.Body)
	}
	return err
}

func removeFirewallPolicyRule(c *sim.Call, policy sim.Object) error {
	rule, err := firewallPolicyRule(c, policy)
	if rule.Int("priority") >= firstDefaultPolicyRule {
		return sim.Invalid("A default rule cannot be removed.")
	}
	removeComputeItem(policy, "rules", "priority", rule["priority"])
	return err
}

func addFirewallPolicyAssociation(c *sim.Call, policy sim.Object) error {
	target, name := c.Body.Str("attachmentTarget"), c.Body.Str("name")
	if !isFolderOrOrganization(target) || computeItemWhere(policy.Objects("associations"), "name", name) != nil {
		return sim.Invalid("An association needs a name of its own, and a folder or an organization for its target.")
	}
	for _, other := range c.Under("compute", firewallPolicies) {
		if computeItemWhere(other.Data.Objects("associations"), "attachmentTarget", target) != nil {
			return sim.Invalid("An association with '%s' already exists.", target)
		}
	}
	policy.Set("associations", append(policy.Objects("associations"), sim.Object{
		"name": name, "attachmentTarget": target, "firewallPolicyId": policy["name"], "shortName": policy["shortName"], "displayName": policy["shortName"],
	}))
	return nil
}

func removeFirewallPolicyAssociation(c *sim.Call, policy sim.Object) error {
	if !removeComputeItem(policy, "associations", "name", c.Query.Get("name")) {
		return sim.Invalid("An association with that name does not exist.")
	}
	return nil
}
