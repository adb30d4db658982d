package iam

import (
	"cmp"
	"maps"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// entriesIn takes apart a policy, or a spec that has the shape of one.
func entriesIn(policy driver.JSON) []entry {
	entries := grantsIn(driver.Items(policy, "bindings"))
	for _, config := range driver.Items(policy, "auditConfigs") {
		entries = append(entries, logsIn(config)...)
	}
	return entries
}

func grantsIn(bindings []driver.JSON) (grants []entry) {
	for _, binding := range bindings {
		grants = append(grants, forEachMember(entry{Role: driver.Text(binding, "role"), Condition: conditionIn(binding)}, binding["members"])...)
	}
	return grants
}

func logsIn(config driver.JSON) (entries []entry) {
	for _, log := range driver.Items(config, "auditLogConfigs") {
		e := entry{Service: driver.Text(config, "service"), LogType: driver.Text(log, "logType")}
		entries = append(append(entries, e), forEachMember(e, log["exemptedMembers"])...)
	}
	return entries
}

func forEachMember(e entry, members any) (entries []entry) {
	list, _ := members.([]any)
	for _, member := range list {
		text, _ := member.(string)
		entries = append(entries, e.with(text))
	}
	return entries
}

// edit is what one write does to a policy.
type edit struct{ add, remove []entry }

// on returns the entries after the edit. What is both added and removed stays.
func (d edit) on(entries []entry) []entry {
	removed := setOf(d.remove)
	kept := filter(entries, func(e entry) bool { return !removed.has(e) && (e.isGrant() || !removed.has(e.with(""))) })
	present := setOf(kept)
	for _, e := range d.add {
		if !present.has(e) {
			kept, present[e.canonical()] = append(kept, e), true
		}
	}
	return kept
}

// rewrite returns the policy after the edit. A list that the edit does not touch
// goes back as it was read, as does the etag.
func (d edit) rewrite(policy driver.JSON) driver.JSON {
	entries, touched := d.on(entriesIn(policy)), slices.Concat(d.add, d.remove)
	policy = maps.Clone(policy)
	if slices.ContainsFunc(touched, entry.isGrant) {
		policy["bindings"] = bindingsOf(entries)
	}
	if slices.ContainsFunc(touched, func(e entry) bool { return !e.isGrant() }) {
		policy["auditConfigs"] = auditConfigsOf(entries)
	}
	return policy
}

// grouped returns the entries without their members, sorted, and the members of each.
func grouped(entries []entry) ([]entry, map[entry][]any) {
	members := map[entry][]any{}
	byMember := func(a, b entry) int { return cmp.Compare(a.Member, b.Member) }
	for _, e := range slices.SortedFunc(slices.Values(entries), byMember) {
		list := members[e.with("")]
		if e.Member != "" && (len(list) == 0 || list[len(list)-1] != e.Member) {
			list = append(list, e.Member)
		}
		members[e.with("")] = list
	}
	return slices.SortedFunc(maps.Keys(members), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.part(), b.part()))
	}), members
}

func bindingsOf(entries []entry) []any {
	bindings := []any{}
	heads, members := grouped(filter(entries, entry.isGrant))
	for _, head := range heads {
		binding := driver.JSON{"role": head.Role, "members": members[head]}
		if head.Condition != (condition{}) {
			binding["condition"] = head.Condition.fields()
		}
		bindings = append(bindings, binding)
	}
	return bindings
}

func auditConfigsOf(entries []entry) []any {
	logs := map[string][]any{}
	heads, members := grouped(filter(entries, func(e entry) bool { return !e.isGrant() }))
	for _, head := range heads {
		log := driver.JSON{"logType": head.LogType}
		if exempt := members[head]; len(exempt) > 0 {
			log["exemptedMembers"] = exempt
		}
		logs[head.Service] = append(logs[head.Service], log)
	}
	configs := []any{}
	for _, service := range slices.Sorted(maps.Keys(logs)) {
		configs = append(configs, driver.JSON{"service": service, "auditLogConfigs": logs[service]})
	}
	return configs
}
