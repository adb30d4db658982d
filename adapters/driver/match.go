package driver

import (
	"context"
	"slices"
	"strings"
)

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

// Conceal treats a value in Want as a secret, where the manifest has it as a plain string.
func (r *Resource) Conceal(path string) {
	if value, given := Get(r.Want, path).(string); given && value != "" {
		hidden := &secret{value: value, version: "immutable"}
		r.secrets = append(r.secrets, hidden)
		Put(r.Want, path, hidden)
	}
}
