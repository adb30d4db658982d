package driver

import (
	"slices"
	"strings"
)

// choice encodes a OneOf block as the value of the one field that it sets.
func (e encoder) choice(n *node, at string, block, local JSON) (any, error) {
	names := slices.DeleteFunc(sortedKeys(block), func(name string) bool { return block[name] == nil })
	if len(names) == 0 && n.name != "" {
		return nil, nil // an empty block clears, but an item cannot be nothing
	}
	if len(names) != 1 {
		var choices []string
		for _, child := range n.children {
			choices = append(choices, child.name)
		}
		return nil, invalid(at, "must have exactly one of %s", strings.Join(choices, ", "))
	}
	child := n.child(names[0])
	if child == nil {
		return nil, invalid(at+"."+names[0], "unknown field%s", suggestion(names[0], n))
	}
	return e.value(child, at+"."+child.name, block[child.name], local)
}

// choice decodes a OneOf block as the reference whose kind the value names, or
// else as its plain field.
func (d decoder) choice(n *node, live any) any {
	if text(live) == "" {
		return nil
	}
	i := slices.IndexFunc(n.children, func(child *node) bool {
		return slices.ContainsFunc(d.r.kind.catalog.candidates(child), func(k *kind) bool {
			_, named := k.parse(text(live), nil)
			return named
		})
	})
	if i < 0 {
		i = slices.IndexFunc(n.children, func(child *node) bool { return child.kind != Object })
	}
	child := n.children[max(i, 0)]
	return JSON{child.name: d.value(child, live)}
}

// sameChoice compares the values of a OneOf block as each of its fields would.
func (c *comparer) sameChoice(s site, want, live string) bool {
	return slices.ContainsFunc(s.children, func(child *node) bool {
		chosen := s
		chosen.node = child
		return c.sameScalar(chosen, want, live)
	})
}
