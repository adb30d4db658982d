package driver

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
)

// comparer judges whether a live value is the wanted one. Everything that it is
// given is enforced whole: what the wanted value omits must be absent, zero, or
// a declared default.
type comparer struct {
	ctx context.Context
	// err is a failure to look up a project. The verdict is then unknown.
	err error
}

func (c *comparer) equal(s site, want, live any) bool {
	if s.left() || s.WriteOnly || s.CreateOnly {
		return true
	}
	want = reveal(want)
	if live == nil {
		live = s.Absent
	}
	if s.isZero(want) {
		if omitted := want == nil || want == ""; omitted && (s.Computed || s.Default != nil && !s.isMap() && c.sameValue(s, s.Default, live)) {
			return true
		}
		if s.Presence && (want == nil) != (live == nil) {
			return false
		}
	} else if live == nil && (s.Presence || typeOf(want) != Object) {
		return false
	}
	return c.sameValue(s, want, live)
}

func (c *comparer) sameValue(s site, want, live any) bool {
	switch {
	case typeOf(want) == Object || typeOf(live) == Object:
		wantBlock, _ := want.(JSON)
		liveBlock, _ := live.(JSON)
		if s.isMap() {
			return c.sameEntries(s, wantBlock, liveBlock)
		}
		return (wantBlock != nil || want == nil) && c.sameMembers(s, wantBlock, liveBlock)
	case typeOf(want) == List || typeOf(live) == List:
		wantItems, _ := want.([]any)
		liveItems, _ := live.([]any)
		return c.sameItems(s, wantItems, liveItems)
	case s.isZero(want) && s.isZero(live):
		return true
	}
	return c.sameScalar(s, text(want), text(live))
}

func (s site) isZero(value any) bool {
	switch value := value.(type) {
	case JSON:
		return len(value) == 0
	case []any:
		return len(value) == 0
	case string:
		typed := s.api != nil && (s.api.IsInt64() && value == "0" || s.api.Enum != nil && strings.HasSuffix(value, "UNSPECIFIED"))
		return value == "" || typed
	}
	return value == nil || value == false || text(value) == "0"
}

func (c *comparer) sameMembers(s site, want, live JSON) bool {
	for name, value := range want {
		if !c.equal(s.member(name), value, live[name]) {
			return false
		}
	}
	for name, value := range live {
		if _, wanted := want[name]; !wanted {
			if member := s.member(name); s.managed(member) && !c.equal(member, nil, value) {
				return false
			}
		}
	}
	return true
}

func (c *comparer) sameEntries(s site, want, live JSON) bool {
	entry := s.element()
	for key, value := range want {
		if liveValue, has := live[key]; !has || !c.equal(entry, value, liveValue) {
			return false
		}
	}
	added, _ := s.Default.(JSON)
	for key, value := range live {
		if _, wanted := want[key]; !wanted && (added[key] == nil || text(added[key]) != text(value)) {
			return false
		}
	}
	return true
}

func (c *comparer) sameItems(s site, want, live []any) bool {
	item := s.element()
	same := func(w, l any) bool { return c.equal(item, w, l) }
	if slices.EqualFunc(want, live, same) {
		return true
	}
	if !s.Set && s.KeyedBy == "" {
		return false
	}
	for _, w := range want {
		if !slices.ContainsFunc(live, func(l any) bool { return same(w, l) }) {
			return false
		}
	}
	for _, l := range live {
		if !slices.ContainsFunc(want, func(w any) bool { return same(w, l) }) {
			return false
		}
	}
	return true
}

func (c *comparer) sameScalar(s site, want, live string) bool {
	switch {
	case want == live || s.Same != nil && s.Same(want, live):
		return true
	case s.OneOf:
		return c.sameChoice(s, want, live)
	case s.Ref != "":
		same, err := s.r.sameReferent(c.ctx, s.node, want, live)
		if err != nil {
			c.err = err
		}
		return same
	case s.api == nil:
		return false
	case s.api.Enum != nil:
		return strings.EqualFold(want, live)
	}
	switch s.api.Format {
	case "google-duration":
		return SameDuration(want, live)
	case "google-datetime", "date-time":
		return SameTime(want, live)
	case "float":
		// It went through 32 bits on the way.
		return sameParsed(want, live, parseFloat, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Abs(a) })
	}
	return false
}

func parseFloat(text string) (float64, error) { return strconv.ParseFloat(text, 64) }

func sameParsed[T any](a, b string, parse func(string) (T, error), same func(T, T) bool) bool {
	x, errX := parse(a)
	y, errY := parse(b)
	return errX == nil && errY == nil && same(x, y)
}
