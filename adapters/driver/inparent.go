package driver

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/holdfast-gcp/holdfast/engine"
)

// The functions here serve kinds whose resource is an item in a list of its
// parent. Such a kind has the parent's collection for its API, and its Path is
// the parent's, then the list's field, then the item's IDField:
// "…/routers/{spec.routerRef.id}/nats/{id}".

// listField is the parent's field that holds the item.
func (r *Resource) listField() string { return path.Base(path.Dir(r.Name())) }

func (r *Resource) itemIn(parent JSON) JSON {
	return r.ByName(Items(parent, r.listField()))[r.FullName()]
}

// ListInParent is the List hook of an item: one read of the parent.
func ListInParent(ctx context.Context, r *Resource) (map[engine.Name]JSON, error) {
	parent, err := r.Get(ctx)
	return r.ByName(Items(parent, r.listField())), err
}

// ReadInParent is the Read hook of an item that has verbs of its own to write it.
func ReadInParent(ctx context.Context, r *Resource) (JSON, error) {
	parent, err := r.Get(ctx)
	return r.itemIn(parent), err
}

// PatchInParent returns the Batch of items that are written by patching the
// parent with the whole list. amend may change each updated item before it is sent.
func PatchInParent(amend func(r *Resource, item JSON)) *Batch {
	return &Batch{
		Read: func(ctx context.Context, batch []*Resource) ([]JSON, error) {
			parent, err := batch[0].Get(ctx)
			lives := make([]JSON, len(batch))
			for i, r := range batch {
				lives[i] = r.itemIn(parent)
			}
			return lives, err
		},
		Write: func(ctx context.Context, batch []*Resource) (Result, error) {
			// The siblings are sent back too, so they are read as late as can be.
			parent, err := batch[0].Get(ctx)
			if err != nil {
				return Result{}, err
			}
			lists, patch := maps.Clone(parent), JSON{}
			for _, r := range batch {
				item, err := r.nextItem(r.itemIn(parent), amend)
				if err != nil {
					return Result{}, err
				}
				field := r.listField()
				lists[field] = r.replacedIn(Items(lists, field), item)
				patch[field] = lists[field]
			}
			if fingerprint := parent["fingerprint"]; fingerprint != nil {
				patch["fingerprint"] = fingerprint
			}
			return batch[0].Call(ctx, Call{Method: "patch", Body: patch})
		},
	}
}

// nextItem is what the write in hand makes of the current item: nil to remove it.
func (r *Resource) nextItem(current JSON, amend func(*Resource, JSON)) (JSON, error) {
	switch {
	case r.Action == engine.Delete:
		return nil, nil
	case (current == nil) != (r.Live == nil):
		return nil, engine.Errorf(engine.Stale, "%s has changed since it was read", r.FullName())
	case r.Action == engine.Create:
		item := r.NewValue()
		item["name"] = segmentUnescaper.Replace(r.name.vars["id"])
		return item, nil
	}
	r.Live = current
	item := r.Merged()
	for name, value := range current {
		// The item is replaced whole, which must not cost it a field newer than the tables.
		if r.model.fieldAt(r.model.resource, []string{name}) == nil {
			item[name] = value
		}
	}
	amend(r, item)
	return item, nil
}

// replacedIn returns the list with item, if any, in r's place, and the rest untouched.
func (r *Resource) replacedIn(items []JSON, item JSON) []any {
	if i := slices.IndexFunc(items, func(other JSON) bool { return r.nameOf(other) == r.FullName() }); i >= 0 {
		items[i] = item
	} else {
		items = append(items, item)
	}
	list := []any{}
	for _, kept := range items {
		if kept != nil {
			list = append(list, kept)
		}
	}
	return list
}
