package services

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	registerBothScopes("regionSecurityPolicies", sim.Collection{
		API: "compute/v1", Name: "securityPolicies", Asset: "compute.googleapis.com/SecurityPolicy",
		Defaults: sim.Object{
			"type": "CLOUD_ARMOR", "rules?.kind": "compute#securityPolicyRule", "rules?.description": "", "rules?.preview": false,
			"rules?.rateLimitOptions?.enforceOnKey": "ALL",
		},
		Prepare: prepareSecurityPolicy,
		Verbs: map[string]sim.Handler{
			"patch": sim.Edit(patchSecurityPolicy),
			"addRule": sim.Edit(func(c *sim.Call, data sim.Object) error {
				data.Set("rules", append(data.Objects("rules"), c.Body))
				return nil
			}),
			"patchRule": editSecurityRule(func(c *sim.Call, rules []sim.Object, i int) []sim.Object {
				mergeOrClear(c, rules[i])
				return rules
			}),
			"removeRule": editSecurityRule(func(_ *sim.Call, rules []sim.Object, i int) []sim.Object { return slices.Delete(rules, i, i+1) }),
		},
	})
}

func prepareSecurityPolicy(_ *sim.Call, old, next *sim.Resource) error {
	if old == nil {
		next.Data.Default("rules", []sim.Object{{
			"kind": "compute#securityPolicyRule", "priority": math.MaxInt32, "action": "allow", "description": "default rule", "preview": false,
			"match": sim.Object{"versionedExpr": "SRC_IPS_V1", "config": sim.Object{"srcIpRanges": []string{"*"}}},
		}})
	}
	rules := next.Data.Objects("rules")
	slices.SortFunc(rules, func(a, b sim.Object) int { return cmp.Compare(a.Int("priority"), b.Int("priority")) })
	for i, rule := range rules {
		switch action := rule.Str("action"); {
		case i > 0 && rule.Int("priority") == rules[i-1].Int("priority"):
			return sim.Invalid("Invalid value for field 'resource.priority': '%d'. Cannot have rules with the same priorities.", rule.Int("priority"))
		case action == "" || countPresentFields(rule, "match.config", "match.expr", "networkMatch") != 1:
			return sim.Invalid("A rule needs an action, and exactly one of match.config, match.expr and networkMatch.")
		case rule.Has("rateLimitOptions") != (action == "throttle" || action == "rate_based_ban"):
			return sim.Invalid("The actions throttle and rate_based_ban, and no other, take rateLimitOptions.")
		}
	}
	if len(rules) == 0 || rules[len(rules)-1].Int("priority") != math.MaxInt32 {
		return sim.Invalid("Every security policy must have a default rule at priority %d.", math.MaxInt32)
	}
	next.Data.Set("rules", rules)
	return nil
}

func patchSecurityPolicy(c *sim.Call, data sim.Object) error {
	switch {
	case c.Body.Str("fingerprint") != data.Str("fingerprint"):
		return c.Stale("fingerprint")
	case c.Body.Has("rules"):
		return sim.Invalid("Rules cannot be updated with patch: use addRule, patchRule and removeRule.")
	case c.Body.Has("type") && c.Body.Str("type") != data.Str("type"):
		return sim.Invalid("Invalid value for field 'resource.type': it can be set only at creation.")
	}
	mergeOrClear(c, data)
	return nil
}

// mergeOrClear merges the request into data. Only the mask can clear a field.
func mergeOrClear(c *sim.Call, data sim.Object) {
	var merge func(prefix string, given sim.Object)
	merge = func(prefix string, given sim.Object) {
		for name, value := range given {
			if list, isList := value.([]any); given.Obj(name) != nil {
				merge(prefix+name+".", given.Obj(name))
			} else if value != nil && (!isList || len(list) > 0) {
				data.Set(prefix+name, value)
			}
		}
	}
	merge("", c.Body)
	for path := range strings.FieldsSeq(strings.ReplaceAll(c.Query.Get("updateMask"), ",", " ")) {
		data.Set(path, c.Body.Get(path))
	}
}

func editSecurityRule(change func(c *sim.Call, rules []sim.Object, i int) []sim.Object) sim.Handler {
	return sim.Edit(func(c *sim.Call, data sim.Object) error {
		rules, priority := data.Objects("rules"), c.Query.Get("priority")
		i := slices.IndexFunc(rules, func(rule sim.Object) bool { return strconv.FormatInt(rule.Int("priority"), 10) == priority })
		if i < 0 {
			return sim.Invalid("Invalid value for field 'priority': '%s'. The security policy has no rule at that priority.", priority)
		}
		data.Set("rules", change(c, rules, i))
		return nil
	})
}
