package iam

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// entry is the smallest piece of a policy that an object can hold. It is either
// a grant, of one role to one member under one condition, or one type of audit
// log of one service, or with a member, an exemption from that log.
type entry struct {
	Role      string    `json:"role,omitempty"`
	Service   string    `json:"service,omitempty"`
	LogType   string    `json:"logType,omitempty"`
	Member    string    `json:"member,omitempty"`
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

func (c condition) fields() driver.JSON {
	fields := driver.JSON{"title": c.Title, "description": c.Description, "expression": c.Expression}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "" })
	return fields
}

func (e entry) isGrant() bool { return e.Service == "" }

func (e entry) with(member string) entry {
	e.Member = member
	return e
}

// canonical folds the case of an address, as IAM does. Other identifiers are exact.
func (e entry) canonical() entry {
	if kind, address, _ := strings.Cut(e.Member, ":"); slices.Contains([]string{"user", "group", "serviceAccount", "domain"}, kind) {
		e.Member = kind + ":" + strings.ToLower(address)
	}
	return e
}

// isRemnant recognises what IAM leaves in a policy of a member that has been deleted.
func (e entry) isRemnant() bool { return strings.HasPrefix(e.Member, "deleted:") }

// original is the entry that a remnant was, and any other entry itself.
func (e entry) original() entry {
	if e.isRemnant() {
		e.Member, _, _ = strings.Cut(strings.TrimPrefix(e.Member, "deleted:"), "?uid=")
	}
	return e
}

// part is the entry as the engine keeps it on the object, equal for equal entries.
func (e entry) part() engine.Part {
	text, _ := json.Marshal(e.canonical()) // strings only
	return engine.Part(text)
}

func (e entry) String() string {
	switch {
	case !e.isGrant() && e.Member == "":
		return fmt.Sprintf("%s logs of %s", e.LogType, e.Service)
	case !e.isGrant():
		return fmt.Sprintf("%s exempt from %s", e.Member, e.with(""))
	case e.Condition != condition{}:
		return fmt.Sprintf("%s as %s if %q", e.Member, e.Role, e.Condition.Title)
	}
	return e.Member + " as " + e.Role
}

func entriesOf(parts []engine.Part) (entries []entry) {
	for _, part := range parts {
		var e entry
		if json.Unmarshal([]byte(part), &e) == nil && e != (entry{}) {
			entries = append(entries, e)
		}
	}
	return entries
}

// partsOf returns the parts sorted, and each once.
func partsOf(entries []entry) []engine.Part {
	parts := make([]engine.Part, len(entries))
	for i, e := range entries {
		parts[i] = e.part()
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// summary lists entries for a person, in an order that does not depend on the server's.
func summary(entries []entry) string {
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = e.String()
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), ", ")
}

// entrySet holds entries however their members are spelt.
type entrySet map[entry]bool

func setOf(entries []entry) entrySet {
	set := make(entrySet, len(entries))
	for _, e := range entries {
		set[e.canonical()] = true
	}
	return set
}

func (s entrySet) has(e entry) bool { return s[e.canonical()] }

func filter(entries []entry, keep func(entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !keep(e) })
}
