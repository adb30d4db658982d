package driver

import (
	"context"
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
