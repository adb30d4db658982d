package driver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// model is a declaration joined with its API's schema.
type model struct {
	api *apis.API
	// resource is the API's type for the whole resource.
	resource     *apis.Field
	spec, status *node
	labels       *node
	shape        *shape
	// byPath holds the spec's nodes.
	byPath map[engine.Path]*node
}

// node is a field of the manifest.
type node struct {
	Field
	name string
	path engine.Path
	// to leads from the enclosing block's API value, or the top, to this one's.
	to      []string
	fromTop bool
	// api is nil for what the API does not describe.
	api *apis.Field
	// beta is set if only the beta API has the field, or a block on the way to it.
	beta bool
	// kind is Type with the shorthands spelt out.
	kind     Type
	children []*node
	// item is the element of a list or map.
	item   *node
	inList bool
}

func (n *node) child(name string) *node {
	if i := slices.IndexFunc(n.children, func(c *node) bool { return c.name == name }); i >= 0 {
		return n.children[i]
	}
	return nil
}

func (n *node) isReference() bool { return n.Ref != "" && n.kind != List }

// sent reports whether the field's value goes into Want.
func (n *node) sent() bool { return !n.Local && n.Inert == "" && n.Unsupported == "" }

// compiler builds the nodes of one tree, the spec or the status.
type compiler struct {
	kind   *kind
	model  *model
	fields Fields
	status bool
	// open holds the schemas being expanded, to stop at one that contains itself.
	open   []string
	faults []error
}

func (k *kind) compile() (*model, error) {
	m := &model{api: new(apis.API), byPath: map[engine.Path]*node{}}
	if len(k.forms) > 0 && !k.ReferenceOnly {
		var err error
		if m.api, m.resource, err = k.resourceType(); err != nil {
			return nil, fmt.Errorf("kind %s: %w", k.Name, err)
		}
	}
	spec := &compiler{kind: k, model: m, fields: k.specFields()}
	labels, hasLabels := spec.fields[Labels]
	delete(spec.fields, Labels)
	m.spec = spec.root("spec", k.Plain)
	if hasLabels {
		labels.To = cmp.Or(labels.To, "labels")
		m.labels = spec.member(m.spec, m.resource, "labels", labels, Labels)
	}
	status := &compiler{kind: k, model: m, fields: maps.Clone(k.Status), status: true}
	m.status = status.root("status", k.Outputs)
	m.shape = shapeOf(m)
	if err := errors.Join(append(spec.faults, status.faults...)...); err != nil {
		return nil, fmt.Errorf("kind %s: %w", k.Name, err)
	}
	return m, nil
}

// resourceType finds the API's type for the kind: what its get method returns,
// or what is named after the collection, as in "compute/v1 routers RouterNat".
func (k *kind) resourceType() (*apis.API, *apis.Field, error) {
	f := k.forms[0]
	api, err := apis.Load(f.table)
	if err != nil {
		return nil, nil, err
	}
	schema := f.schema
	if get := api.Methods[f.collection+".get"]; schema == "" && get != nil {
		schema = get.Response
	}
	if api.Schemas[schema] == nil {
		return nil, nil, fmt.Errorf("%q has no get method and names no schema", f.API)
	}
	return api, &apis.Field{Type: apis.Message, Ref: schema}, nil
}

// specFields adds to the declared fields those that every kind has, or that its paths imply.
func (k *kind) specFields() Fields {
	fields := Fields{}
	maps.Copy(fields, k.Fields)
	if _, declared := fields["resourceID"]; !declared && !k.NoResourceID {
		fields["resourceID"] = Field{Local: true, Immutable: true}
	}
	for _, f := range k.forms {
		for _, variable := range f.path.variables {
			if path, inSpec := strings.CutPrefix(strings.TrimSuffix(variable, ".id"), "spec."); inSpec {
				field, declared := fields[path]
				field.Local, field.Immutable = field.To == "", true
				field.Required = field.Required || !declared && len(k.forms) == 1
				fields[path] = field
			}
		}
	}
	for path, field := range fields {
		if field.Container && field.To == "" {
			field.Local, field.Immutable = true, true
			fields[path] = field
		}
	}
	return fields
}

func (c *compiler) fault(path engine.Path, format string, args ...any) {
	c.faults = append(c.faults, fmt.Errorf("%s: %s", path, fmt.Sprintf(format, args...)))
}

func (c *compiler) root(name, plain string) *node {
	root := &node{Field: Field{Only: plain + " "}, name: name, path: engine.Path(name), api: c.model.resource, kind: Object}
	c.members(root)
	for path := range c.fields {
		c.fault(engine.Path(name+"."+path), "is declared beneath something that is not a block")
	}
	return root
}

// declaredIn returns the names of the fields declared directly or further beneath n.
func (c *compiler) declaredIn(n *node) (names []string) {
	_, prefix, _ := strings.Cut(string(n.path)+".", ".")
	for path := range c.fields {
		if rest, beneath := strings.CutPrefix(path, prefix); beneath {
			name, _, _ := strings.Cut(rest, ".")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// members gives a block its declared fields, and then the API's other fields.
func (c *compiler) members(n *node) {
	var schema apis.Schema
	if n.api != nil && !n.isReference() {
		schema = c.model.api.Schemas[n.api.Ref]
	}
	taken := strings.Fields(n.Omit)
	add := func(name string) {
		path := n.path + "." + engine.Path(name)
		_, key, _ := strings.Cut(string(path), ".")
		field := c.fields[key]
		delete(c.fields, key)
		if c.status && name == "observedState" {
			field.To = cmp.Or(field.To, ".")
		}
		if n.OneOf {
			field.To = "."
		}
		child := c.member(n, n.api, name, field, path)
		n.children = append(n.children, child)
		taken = append(append(taken, name), child.occupies()...)
	}
	for _, name := range c.declaredIn(n) {
		add(name)
	}
	if n.Only != "" || len(n.to) == 0 && n.name != "" {
		for name := range strings.FieldsSeq(n.Only) {
			if n.child(name) == nil {
				add(name)
			}
		}
	} else {
		for _, name := range slices.Sorted(maps.Keys(schema)) {
			if name != "kind" && !slices.Contains(taken, name) && (c.status || !schema[name].OutputOnly) {
				add(name)
			}
		}
	}
	// A successor is mapped after what it replaces, and so wins.
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(n.children, func(a, b *node) int { return rank[a.Deprecated] - rank[b.Deprecated] })
}

// occupies lists the fields of the enclosing API block that n stands for.
func (n *node) occupies() (names []string) {
	switch {
	case n.fromTop || n.Deprecated || !n.sent():
	case len(n.to) > 0:
		names = n.to[:1]
	default:
		for _, child := range n.children {
			names = append(names, child.occupies()...)
		}
	}
	return names
}

// member builds the field called name of a block whose API type is in.
func (c *compiler) member(parent *node, in *apis.Field, name string, field Field, path engine.Path) *node {
	n := &node{Field: field, name: name, path: path, inList: parent.inList}
	to, fromTop := strings.CutPrefix(cmp.Or(field.To, name), "/")
	if n.fromTop = fromTop; fromTop {
		in = c.model.resource
	}
	if to != "." {
		n.to = strings.Split(to, ".")
	}
	n.inherit(parent)

	described := in != nil && n.sent() && !n.Virtual && (!c.status || n.As == "" || n.Ref != "")
	if described {
		if n.api = c.model.fieldAt(in, n.to); n.api == nil {
			c.fault(path, "%s has no field %q", in.Ref, to)
		} else if len(n.to) > 0 {
			for i := range n.to {
				n.beta = n.beta || c.model.fieldAt(in, n.to[:i+1]).Beta
			}
			n.Immutable = n.Immutable || n.api.Immutable
			n.WriteOnly = n.WriteOnly || n.api.InputOnly && !n.Readable
			n.AfterCreate = n.AfterCreate || n.api.OutputOnly && n.UpdatedBy != ""
		}
	}
	n.AfterCreate = n.AfterCreate || n.Virtual
	if !c.status {
		c.model.byPath[path] = n
	}
	c.fill(n)
	return n
}

// inherit passes down what holds for all that is beneath a block.
func (n *node) inherit(parent *node) {
	n.Local = n.Local || parent.Local
	n.Virtual = n.Virtual || parent.Virtual
	n.Inert, n.Unsupported = cmp.Or(n.Inert, parent.Inert), cmp.Or(n.Unsupported, parent.Unsupported)
	n.Immutable = n.Immutable || parent.Immutable
	n.CreateOnly = n.CreateOnly || parent.CreateOnly
	n.AfterCreate = n.AfterCreate || parent.AfterCreate
	n.UpdatedBy, n.Group = cmp.Or(n.UpdatedBy, parent.UpdatedBy), cmp.Or(n.Group, parent.Group)
}

func (m *model) fieldAt(field *apis.Field, path []string) *apis.Field {
	for _, step := range path {
		if field == nil {
			break
		}
		field = m.api.Schemas[field.Ref][step]
	}
	return field
}

// fill gives a node its type, and what is beneath it.
func (c *compiler) fill(n *node) {
	api := n.api
	if n.Convert != nil && n.Type != "" {
		api = nil
	}
	hasMembers := len(c.declaredIn(n)) > 0
	n.kind = cmp.Or(n.Type, typeFor(n, api, hasMembers))

	switch isCollection := api != nil && api.Items != nil; {
	case n.kind == Strings || n.kind == StringMap && !isCollection:
		n.kind, n.item = map[Type]Type{Strings: List, StringMap: StringMap}[n.kind], c.element(n, nil, String)
	case (n.kind == List || n.kind == StringMap) && isCollection:
		n.item = c.element(n, api.Items, "")
	case n.kind == List:
		n.item = c.element(n, api, "")
	case isCollection && api.Type == apis.Array && n.kind != Anything:
		// One value in the manifest, a list of one in the API.
		n.item = c.element(n, api.Items, n.kind)
	case n.isReference():
		c.checkReference(n)
		c.membersWithout(n)
	case n.kind == Object && n.Secret:
	case n.kind == Object && api == nil:
		c.membersWithout(n)
	case n.kind == Object && slices.Contains(c.open, api.Ref) && !hasMembers && len(n.to) > 0:
		n.kind = Anything
	case n.kind == Object:
		c.open = append(c.open, api.Ref)
		c.members(n)
		c.open = c.open[:len(c.open)-1]
	}
}

// membersWithout gives n only its declared fields, whatever its API type.
func (c *compiler) membersWithout(n *node) {
	api := n.api
	n.api = nil
	c.members(n)
	n.api = api
}

// element builds the item of a list or map. It shares the collection's path and
// the traits that concern values.
func (c *compiler) element(list *node, api *apis.Field, kind Type) *node {
	item := &node{path: list.path, api: api, inList: true, to: []string{"[]"}, Field: Field{
		Type: kind, Only: list.Only, Omit: list.Omit, Ref: list.Ref, As: list.As, Pick: list.Pick, Keywords: list.Keywords,
		Values: list.Values, Same: list.Same, Implies: list.Implies, Secret: list.Secret, OneOf: list.OneOf,
	}}
	item.inherit(list)
	c.fill(item)
	return item
}

func typeFor(n *node, api *apis.Field, hasMembers bool) Type {
	switch {
	case api != nil && api.Type == apis.Array:
		return List
	case api != nil && api.Type == apis.Map && api.Items.Type != apis.Any:
		return StringMap
	case n.Ref != "" || n.Secret || n.OneOf || api == nil && hasMembers:
		return Object
	case api == nil || n.Values != nil:
		return String
	case api.IsInt64():
		return Integer
	case api.Type == apis.Message:
		return Object
	case api.Type == apis.Map || api.Type == apis.Any:
		return Anything
	}
	return Type(api.Type)
}

func (c *compiler) checkReference(n *node) {
	for name := range strings.FieldsSeq(n.Ref) {
		if name != AnyKind && c.kind.catalog.kinds[name] == nil {
			c.fault(n.path, "refers to %s, which is not declared", name)
		}
	}
}
