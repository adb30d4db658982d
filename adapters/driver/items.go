package driver

import (
	"context"
	"slices"
	"strings"
)

// ItemEdits are what separates a live list from the wanted one, for an API that
// changes it one item at a time.
type ItemEdits struct {
	Added, Removed []JSON
	Changed        []ItemChange
}

// ItemChange is a live item and what it is to become.
type ItemChange struct{ Live, Want JSON }

// EditsTo compares the items of a top-level API field that is KeyedBy.
func (r *Resource) EditsTo(ctx context.Context, field string) (edits ItemEdits, err error) {
	list, c := r.top().member(field), comparer{ctx: ctx}
	want, _ := r.Want[field].([]any)
	live, _ := r.Live[field].([]any)
	for i, item := range want {
		paired, exists := list.pair(want, i, live).(JSON)
		if !exists {
			edits.Added = append(edits.Added, list.element().whole(item, nil).(JSON))
		} else if !c.equal(list.element(), item, paired) {
			edits.Changed = append(edits.Changed, ItemChange{
				Live: list.element().writable(paired).(JSON), Want: list.element().whole(item, paired).(JSON),
			})
		}
	}
	for i, item := range live {
		if list.pair(live, i, want) == nil {
			edits.Removed = append(edits.Removed, item.(JSON))
		}
	}
	return edits, c.err
}

// siteAt finds a dotted API path, in which "[]" steps into a list.
func (r *Resource) siteAt(path string) site {
	s := r.top()
	for step := range strings.SplitSeq(path, ".") {
		name, intoList := strings.CutSuffix(step, "[]")
		if s = s.member(name); intoList {
			s = s.element()
		}
	}
	return s
}

// Matches judges a live value as the diff would at an API path, such as "disks[].mode".
func (r *Resource) Matches(ctx context.Context, path string, want, live any) (bool, error) {
	c := comparer{ctx: ctx}
	same := c.equal(r.siteAt(path), want, live)
	return same, c.err
}

// Unmatched compares a list of Want with that of Live, for an API that adds and
// removes items. It returns the wanted ones that are missing and the live ones
// that are not wanted.
func (r *Resource) Unmatched(ctx context.Context, path string) (missing, extra []any, err error) {
	c, item := comparer{ctx: ctx}, r.siteAt(path+"[]")
	want, _ := Get(r.Want, path).([]any)
	live, _ := Get(r.Live, path).([]any)
	missing = slices.DeleteFunc(slices.Clone(want), func(w any) bool {
		return slices.ContainsFunc(live, func(l any) bool { return c.equal(item, w, l) })
	})
	extra = slices.DeleteFunc(slices.Clone(live), func(l any) bool {
		return slices.ContainsFunc(want, func(w any) bool { return c.equal(item, w, l) })
	})
	return missing, extra, c.err
}
