package driver

import (
	"slices"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// shape is the spec's tree of nodes rearranged as the API has it. Drift is
// judged, and updates are built, by walking this.
type shape struct {
	// nodes are the fields that are sent here, a successor after what it replaces.
	// There are none on a block that only the API has.
	nodes   []*node
	members map[string]*shape
	item    *shape
}

func shapeOf(m *model) *shape {
	top := new(shape)
	if m.labels != nil {
		top.place(top, m.labels)
	}
	for _, child := range m.spec.children {
		top.place(top, child)
	}
	return top
}

func (s *shape) place(top *shape, n *node) {
	if !n.sent() {
		return
	}
	if n.fromTop {
		s = top
	}
	for _, step := range n.to {
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		if s.members[step] == nil {
			s.members[step] = new(shape)
		}
		s = s.members[step]
	}
	if len(n.to) > 0 {
		s.nodes = append(s.nodes, n)
	}
	s.placeBeneath(top, n)
}

func (s *shape) placeBeneath(top *shape, n *node) {
	switch {
	case n.Convert != nil && n.Type != "" || (n.isReference() || n.OneOf) && n.item == nil:
	case n.item == nil:
		for _, child := range n.children {
			s.place(top, child)
		}
	case n.api != nil && n.api.Items == nil: // a list in the manifest, one value in the API
		s.placeBeneath(top, n.item)
	default:
		if s.item == nil {
			s.item = new(shape)
		}
		s.item.nodes = append(s.item.nodes, n.item)
		s.item.placeBeneath(top, n.item)
	}
}

// site is a place in an API-shaped value, with all that is known about it.
type site struct {
	*node
	r     *Resource
	shape *shape
	api   *apis.Field
	// at is the API path, down to the first list.
	at []string
	// mask is the length of the part of at that an update mask names.
	mask int
}

func (r *Resource) top() site {
	return site{node: r.model.spec, r: r, shape: r.model.shape, api: r.model.resource, mask: 1}
}

func (s site) member(name string) site {
	next := site{r: s.r, at: append(slices.Clip(s.at), name), mask: s.mask}
	if s.api != nil {
		next.api = s.r.model.api.Schemas[s.api.Ref][name]
	}
	if s.shape != nil {
		next.shape = s.shape.members[name]
	}
	next.adopt(s)
	if next.Masked {
		next.mask = len(next.at)
	}
	return next
}

func (s site) element() site {
	next := site{r: s.r, at: s.at, mask: s.mask}
	if s.api != nil {
		next.api = s.api.Items
	}
	if s.shape != nil {
		next.shape = s.shape.item
	}
	next.adopt(s)
	return next
}

// adopt picks the node that speaks for the site: the last that the manifest
// sets. Where it sets none, the site is reported under the enclosing field.
func (s *site) adopt(parent site) {
	var nodes []*node
	if s.shape != nil {
		nodes = s.shape.nodes
	}
	for _, n := range nodes {
		if s.r.given[n] || s.node == nil && !n.Deprecated || !s.r.given[s.node] && !n.Deprecated {
			s.node = n
		}
	}
	if s.node == nil {
		s.node = &node{path: parent.path}
		s.inherit(parent.node)
	}
}

func (s site) isMap() bool {
	return s.api != nil && s.api.Type == apis.Map || s.api == nil && s.kind == StringMap
}

// managed reports whether the manifest has a say in a member of this block.
// Beneath a converted or free-form value, it has in all that can be written.
func (s site) managed(member site) bool {
	if s.shape != nil && s.shape.members != nil {
		return member.shape != nil
	}
	return s.api == nil || s.api.Type == apis.Any || member.api != nil && !member.api.OutputOnly && member.at[len(member.at)-1] != "kind"
}

// left reports whether the site keeps its live value, whatever the spec says.
func (s site) left() bool {
	for _, path := range s.r.leave {
		if path.Covers(s.path) || s.shape != nil && slices.ContainsFunc(s.shape.nodes, func(n *node) bool { return path.Covers(n.path) }) {
			return true
		}
	}
	return false
}

// isLeaf reports whether a wanted value is compared and sent as one.
func (s site) isLeaf(want any) bool {
	block, isObject := want.(JSON)
	return !isObject || len(s.at) > 0 && (len(block) == 0 || s.isMap() || s.Whole || s.WriteOnly || s.Convert != nil || s.kind == Anything)
}

// leaves visits each wanted value that is compared as one, with the live value.
func (s site) leaves(want, live any, visit func(s site, want, live any)) {
	if s.isLeaf(want) {
		visit(s, want, live)
		return
	}
	liveBlock, _ := live.(JSON)
	for _, name := range sortedKeys(want.(JSON)) {
		s.member(name).leaves(want.(JSON)[name], liveBlock[name], visit)
	}
}

// masked returns a live value that is fit to be shown.
func (s site) masked(live any) any {
	if s.shape == nil && s.Secret || s.Secret && live != nil {
		return "(secret)"
	}
	if len(s.r.secrets) == 0 && !s.r.model.hasSecrets() {
		return live
	}
	switch live := live.(type) {
	case JSON:
		shown := JSON{}
		for name, member := range live {
			if s.isMap() {
				shown[name] = s.element().masked(member)
			} else {
				shown[name] = s.member(name).masked(member)
			}
		}
		return shown
	case []any:
		shown := make([]any, len(live))
		for i, item := range live {
			shown[i] = s.element().masked(item)
		}
		return shown
	case string:
		return s.r.scrub(live)
	}
	return live
}

func (m *model) hasSecrets() bool {
	for _, n := range m.byPath {
		if n.Secret {
			return true
		}
	}
	return false
}

// siteOf finds where a spec field is sent. For one inside a list, that is the list.
func (s site) siteOf(path engine.Path) (site, bool) {
	if s.shape.holds(path) {
		return s, true
	}
	for _, name := range sortedKeys(s.shape.members) {
		if found, ok := s.member(name).siteOf(path); ok {
			return found, true
		}
	}
	if s.shape.item != nil {
		if _, ok := s.element().siteOf(path); ok {
			return s, true
		}
	}
	return site{}, false
}

func (s *shape) holds(path engine.Path) bool {
	return slices.ContainsFunc(s.nodes, func(n *node) bool { return n.path == path })
}
