package driver

import (
	"reflect"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// decoder maps a live resource back to the manifest's shape: a spec for export,
// or the status.
type decoder struct {
	r      *Resource
	status bool
}

func (d decoder) members(n *node, live any) JSON {
	block := JSON{}
	for _, child := range n.children {
		if !child.sent() || !d.status && (child.Deprecated || child.Secret || child.WriteOnly) {
			continue
		}
		from := live
		if child.fromTop {
			from = d.r.Live
		}
		source := getAt(from, child.to)
		if implied, isImplied := n.Implies[child.name]; isImplied && reflect.DeepEqual(implied, source) {
			continue
		}
		if value := d.value(child, source); value != nil {
			block[child.name] = value
		}
	}
	return block
}

// value returns nil for what the manifest would omit.
func (d decoder) value(n *node, live any) any {
	if d.status && n.As != "" && n.Ref == "" {
		if filled := d.r.Expand(n.As); filled != "" {
			converted, _ := convertScalar(filled, n.kind)
			return converted
		}
		return nil
	}
	if n.Convert != nil && n.Convert.Decode != nil && live != nil {
		live = n.Convert.Decode(live)
	}
	switch {
	case n.OneOf && n.item == nil:
		return d.choice(n, live)
	case n.kind == Object && n.item == nil && !n.isReference():
		return d.block(n, live)
	case live == nil:
		return nil
	case n.kind == List:
		return d.list(n, live)
	case n.kind == StringMap:
		entries, _ := live.(JSON)
		out := JSON{}
		for key, entry := range entries {
			out[key] = d.item(n.item, entry)
		}
		return unlessEmpty(out)
	case n.item != nil:
		if items, _ := live.([]any); len(items) > 0 {
			return d.value(n.item, items[0])
		}
		return nil
	case n.isReference():
		return d.reference(n, text(live))
	case n.kind == Anything:
		return live
	}
	return decodeScalar(n, live)
}

func (d decoder) block(n *node, live any) any {
	for name, implied := range n.Implies {
		if !reflect.DeepEqual(implied, getAt(live, []string{name})) {
			return nil
		}
	}
	block := d.members(n, live)
	present := live != nil && (n.Presence || n.Implies != nil || n.api != nil && len(d.r.model.api.Schemas[n.api.Ref]) == 0)
	if present && len(n.to) > 0 {
		return block
	}
	return unlessEmpty(block)
}

func (d decoder) list(n *node, live any) any {
	items, isList := live.([]any)
	if keyed, isObject := live.(JSON); isObject && n.api != nil && n.api.Type == apis.Map {
		for _, key := range sortedKeys(keyed) {
			items = append(items, keyed[key])
		}
	} else if !isList {
		items = []any{live}
	}
	if len(items) == 0 {
		return nil
	}
	out := make([]any, len(items))
	for i, item := range items {
		out[i] = d.item(n.item, item)
	}
	return out
}

// item is value for an element, which cannot be omitted.
func (d decoder) item(n *node, live any) any {
	if value := d.value(n, live); value != nil {
		return value
	}
	if n.kind == Object {
		return JSON{}
	}
	return live
}

func (d decoder) reference(n *node, external string) any {
	if external == "" {
		return nil
	}
	reference := JSON{"external": external}
	if kinds := d.r.kind.catalog.candidates(n); len(kinds) > 1 {
		for _, k := range kinds {
			if _, ok := k.parse(external, nil); ok {
				reference["kind"] = k.Name
				break
			}
		}
	}
	return reference
}

func decodeScalar(n *node, live any) any {
	for _, word := range sortedKeys(n.Values) {
		if n.Values[word] != nil && text(n.Values[word]) == text(live) {
			live = word
			break
		}
	}
	if value, ok := convertScalar(live, n.kind); ok && value != "" {
		return value
	}
	return nil
}

func unlessEmpty(block JSON) any {
	if len(block) == 0 {
		return nil
	}
	return block
}

// outputs returns every declared status field, nil where there is no value.
func (r *Resource) outputs() JSON {
	outputs := decoder{r, true}.members(r.model.status, r.Live)
	for _, child := range r.model.status.children {
		if _, has := outputs[child.name]; !has && child.sent() {
			outputs[child.name] = nil
		}
	}
	return outputs
}
