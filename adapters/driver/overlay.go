package driver

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// overlay builds the values that an update sends.
type overlay struct {
	// verb is the call in hand. The fields of other verbs stay as they are.
	verb string
	// patch is set for a JSON merge patch, in which what is left out stays and a
	// null removes. Otherwise what is sent replaces, and must repeat what is to stay.
	patch bool
}

// stays reports whether the call must not change the site.
func (o overlay) stays(s site) bool {
	return s.left() || s.CreateOnly || s.UpdatedBy != o.verb && s.UpdatedBy != ""
}

// value returns what to send for a site, and whether to send anything.
func (o overlay) value(s site, want, live any) (any, bool) {
	if s.isLeaf(want) {
		return o.leaf(s, want, live)
	}
	wantBlock := want.(JSON)
	liveBlock, _ := live.(JSON)
	block := JSON{}
	if !o.patch {
		block = s.writable(liveBlock).(JSON)
	}
	for name, member := range wantBlock {
		next := s.member(name)
		value, send := o.value(next, member, liveBlock[name])
		if !send {
			continue
		}
		block[name] = value
		if value != nil {
			for excluded := range strings.FieldsSeq(next.Excludes) {
				if _, wanted := wantBlock[excluded]; !wanted && liveBlock[excluded] != nil {
					block[excluded] = nil
				}
			}
		}
	}
	if !o.patch {
		dropNulls(block)
	}
	return block, len(block) > 0 || !o.patch && (live != nil || s.Presence) || s.Presence && !o.stays(s)
}

func (o overlay) leaf(s site, want, live any) (any, bool) {
	if o.stays(s) {
		return nil, false
	}
	if s.clears(want) {
		return nil, true
	}
	value := s.whole(want, live)
	if block, isBlock := value.(JSON); isBlock && o.patch {
		liveBlock, _ := live.(JSON)
		s.nullRemoved(block, liveBlock)
	}
	return value, true
}

// clears reports whether the wanted value is an empty block that stands for none.
func (s site) clears(want any) bool {
	block, isBlock := want.(JSON)
	return isBlock && len(block) == 0 && len(s.at) > 0 && !s.Presence && !s.isMap() && !s.r.isMarker(s.api)
}

// isMarker reports whether a message has no fields, so that only its presence can matter.
func (r *Resource) isMarker(field *apis.Field) bool {
	return field != nil && field.Type == apis.Message && len(r.model.api.Schemas[field.Ref]) == 0
}

// whole returns a value that is enforced whole, with those parts of the live one
// carried over that the manifest has no say in.
func (s site) whole(want, live any) any {
	switch want := want.(type) {
	case []any:
		liveItems, _ := live.([]any)
		items := make([]any, len(want))
		for i, item := range want {
			items[i] = s.element().whole(item, s.pair(want, i, liveItems))
		}
		return items
	case JSON:
		liveBlock, _ := live.(JSON)
		block := JSON{}
		for name, value := range want {
			if member := s.memberOrEntry(name); value != nil && (!member.left() || live == nil) {
				block[name] = member.whole(value, liveBlock[name])
			}
		}
		for name, value := range liveBlock {
			_, wanted := want[name]
			member := s.memberOrEntry(name)
			if !s.isMap() && member.isWritable() && (member.left() || !wanted && (member.Computed || !s.managed(member))) {
				block[name] = member.writable(value)
			}
		}
		return block
	}
	return want
}

func (s site) memberOrEntry(name string) site {
	if s.isMap() {
		return s.element()
	}
	return s.member(name)
}

// pair returns the live item that is the i-th wanted one in another state: by
// key, or in a list that has an order and is as long as it was, by place.
func (s site) pair(want []any, i int, live []any) any {
	if s.KeyedBy == "" {
		if s.Set || len(want) != len(live) {
			return nil
		}
		return live[i]
	}
	key := strings.Split(s.KeyedBy, ".")
	wanted := text(getAt(want[i], key))
	if j := slices.IndexFunc(live, func(item any) bool { return SameLink(wanted, text(getAt(item, key))) }); j >= 0 {
		return live[j]
	}
	return nil
}

// nullRemoved makes a merge patch remove what the live value has and block lacks.
func (s site) nullRemoved(block, live JSON) {
	added, _ := s.Default.(JSON)
	for name, value := range live {
		member := s.memberOrEntry(name)
		inner, isBlock := block[name].(JSON)
		liveInner, _ := value.(JSON)
		if _, kept := block[name]; !kept && (s.isMap() && added[name] == nil || !s.isMap() && s.managed(member)) {
			block[name] = nil
		} else if isBlock {
			member.nullRemoved(inner, liveInner)
		}
	}
}

func (s site) isWritable() bool { return s.api != nil && !s.api.OutputOnly }

// writable returns a copy of a live value without what cannot be sent back.
func (s site) writable(live any) any {
	switch live := live.(type) {
	case []any:
		items := make([]any, len(live))
		for i, item := range live {
			items[i] = s.element().writable(item)
		}
		return items
	case JSON:
		if s.api != nil && s.api.Type == apis.Any {
			return live
		}
		block := JSON{}
		for name, value := range live {
			if member := s.memberOrEntry(name); member.isWritable() {
				block[name] = member.writable(value)
			}
		}
		return block
	}
	return live
}

func dropNulls(block JSON) {
	for name, value := range block {
		if value == nil {
			delete(block, name)
		}
	}
}

// initial returns what a create sends for a site, and whether it sends anything.
func (s site) initial(want any) (any, bool) {
	if s.AfterCreate || want == nil || s.clears(want) {
		return nil, false
	}
	if s.isLeaf(want) {
		return s.whole(want, nil), true
	}
	block := JSON{}
	for name, member := range want.(JSON) {
		if value, send := s.member(name).initial(member); send {
			block[name] = value
		}
	}
	return block, len(block) > 0 || s.Presence || len(s.at) == 0
}
