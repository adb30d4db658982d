package sim

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Resource is one version of a resource. A stored one never changes: hooks
// edit only the copy that they are handed as next, or by Update.
type Resource struct {
	Collection *Collection
	// Name is the resource's path after the API version, with the project's id.
	Name string
	// Project is empty for what belongs to no project.
	Project string
	Data    Object
	// Private holds what a service must remember and the API never shows.
	Private Object
	// Attached marks what the cloud made by itself. It is deleted along with
	// the resource that it refers to.
	Attached bool

	implicit bool
	aliases  []string
	targets  []key // what its Refs name

	created, written time.Time
	previous         *Resource // what stale reads show
}

// key identifies a resource across services.
type key struct{ service, name string }

func (r *Resource) key() key { return key{r.Collection.service, r.Name} }

// ID is the part of the name after the collection's.
func (r *Resource) ID() string {
	segments := strings.Split(r.Name, "/")
	return strings.Join(segments[r.Collection.idStart():], "/")
}

// Parent is the part of the name before the collection's.
func (r *Resource) Parent() string {
	return strings.Join(strings.Split(r.Name, "/")[:r.Collection.idStart()-1], "/")
}

// idStart is the position of a name's first segment after the last literal one.
func (col *Collection) idStart() int {
	start := len(col.template)
	for start > 1 && isVariable(col.template[start-1]) {
		start--
	}
	return start
}

// Clone returns a copy to edit and then Save.
func (r *Resource) Clone() *Resource {
	return &Resource{
		Collection: r.Collection, Name: r.Name, Project: r.Project, Attached: r.Attached,
		Data: r.Data.Clone(), Private: r.Private.Clone(),
	}
}

// store holds the resources, indexed so that no call has to scan them all.
type store struct {
	resources map[key]*Resource
	names     map[*Collection][]string // sorted, so that a parent's are adjacent
	aliases   map[key]string
	referrers index[key]
}

// index maps a value to the resources that hold it.
type index[K comparable] map[K]map[key]bool

func (x index[K]) add(value K, holder key) {
	if x[value] == nil {
		x[value] = map[key]bool{}
	}
	x[value][holder] = true
}

func (x index[K]) remove(value K, holder key) {
	if delete(x[value], holder); len(x[value]) == 0 {
		delete(x, value)
	}
}

func (x index[K]) holders(value K) []key {
	return slices.SortedFunc(maps.Keys(x[value]), func(a, b key) int { return strings.Compare(a.name, b.name) })
}

func (s *store) put(r *Resource) {
	if old := s.resources[r.key()]; old != nil {
		s.unlink(old)
	} else {
		at, _ := slices.BinarySearch(s.names[r.Collection], r.Name)
		s.names[r.Collection] = slices.Insert(s.names[r.Collection], at, r.Name)
	}
	s.resources[r.key()] = r
	for _, alias := range r.aliases {
		s.aliases[key{r.Collection.service, alias}] = r.Name
	}
	for _, target := range r.targets {
		s.referrers.add(target, r.key())
	}
}

func (s *store) remove(r *Resource) {
	s.unlink(r)
	delete(s.resources, r.key())
	at, _ := slices.BinarySearch(s.names[r.Collection], r.Name)
	s.names[r.Collection] = slices.Delete(s.names[r.Collection], at, at+1)
}

func (s *store) unlink(r *Resource) {
	for _, alias := range r.aliases {
		delete(s.aliases, key{r.Collection.service, alias})
	}
	for _, target := range r.targets {
		s.referrers.remove(target, r.key())
	}
}

// scan yields, in order, a collection's resources that have a prefix and sort after a name.
func (s *store) scan(col *Collection, prefix, after string) iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) {
		start, _ := slices.BinarySearch(s.names[col], max(prefix, after+"\x00"))
		for _, name := range s.names[col][start:] {
			if !strings.HasPrefix(name, prefix) || !yield(s.resources[key{col.service, name}]) {
				return
			}
		}
	}
}

// Canonical spells a name as the store does: by project id, and not by alias.
func (c *Call) Canonical(service, name string) string {
	if project := projectIn(name); project != "" {
		name = "projects/" + c.ProjectID(project) + name[len("projects/")+len(project):]
	}
	for end := len(name); end > 0; end = strings.LastIndex(name[:end], "/") {
		if actual, ok := c.cloud.aliases[key{service, name[:end]}]; ok {
			return actual + name[end:]
		}
	}
	return name
}

// Find returns a resource of a service such as "pubsub", by any of its names, or nil.
func (c *Call) Find(service, name string) *Resource {
	name = c.Canonical(service, name)
	if r := c.cloud.resources[key{service, name}]; r != nil {
		return r
	}
	col := collectionOf(service, name)
	if col == nil || col.Implicit == nil {
		return nil
	}
	r := c.newResource(col, name, nil)
	data := col.Implicit(c, r.ID())
	if data == nil {
		return nil
	}
	r.Data, r.implicit = data.Clone(), true
	c.stampIdentity(nil, r)
	c.stampVersion(r)
	c.cloud.put(r)
	return r
}

// Under returns a service's resources, at any depth, whose names start with prefix.
func (c *Call) Under(service, prefix string) []*Resource {
	var found []*Resource
	if svc := catalog[service]; svc != nil {
		for _, col := range svc.collections {
			found = slices.AppendSeq(found, c.cloud.scan(col, prefix, ""))
		}
	}
	return found
}

// Referrers returns the resources that name r in one of their Refs, weak or not.
func (c *Call) Referrers(r *Resource) []*Resource {
	var found []*Resource
	for _, holder := range c.cloud.referrers.holders(r.key()) {
		found = append(found, c.cloud.resources[holder])
	}
	return found
}

// Put creates or replaces a resource as a side effect, with its defaults and
// no checks. The name must belong to a registered collection.
func (c *Call) Put(service, name string, data Object) *Resource {
	r := c.New(service, name, data)
	c.Save(r)
	return r
}

// New is Put without the saving, for a resource that needs more than data.
func (c *Call) New(service, name string, data Object) *Resource {
	name = c.Canonical(service, name)
	col := collectionOf(service, name)
	if col == nil {
		panic("sim: no collection of " + service + " is registered for " + name)
	}
	r := c.newResource(col, name, data)
	c.complete(c.cloud.resources[r.key()], r)
	return r
}

func (c *Call) newResource(col *Collection, name string, data Object) *Resource {
	r := &Resource{Collection: col, Name: name, Project: projectIn(name), Data: data.Clone(), Private: Object{}}
	if scopeIn(name) == "" {
		r.Project = c.Project
	}
	return r
}

// Save stores r, unchecked, and tells the feeds.
func (c *Call) Save(r *Resource) {
	col, old := r.Collection, c.cloud.resources[r.key()]
	r.Data = r.Data.Clone()
	col.prune(r.Data)
	c.stampVersion(r)
	r.targets, r.aliases = c.targetsOf(r), c.aliasesOf(r)
	r.created, r.written = time.Now(), time.Now()
	if old != nil {
		r.created = old.created
		if c.cloud.faults.StaleReads > 0 {
			shown := *c.cloud.faults.versionShown(old)
			shown.previous = nil
			r.previous = &shown
		}
	}
	c.cloud.put(r)
	if old == nil && col.InitialPolicy != nil {
		c.savePolicy(r, Object{"bindings": col.InitialPolicy(r)}.Clone())
	}
	c.publishResource(old, r)
	if col.Saved != nil {
		col.Saved(c, old, r)
	}
}

// Drop removes r, unchecked, with its children, its policy and what is attached to it.
func (c *Call) Drop(r *Resource) {
	if r = c.cloud.resources[r.key()]; r == nil {
		return
	}
	for _, child := range c.Under(r.Collection.service, r.Name+"/") {
		c.Drop(child)
	}
	c.cloud.remove(r)
	for _, referrer := range c.Referrers(r) {
		if referrer.Attached {
			c.Drop(referrer)
		}
	}
	c.publishResource(r, nil)
	c.dropPolicy(r)
	if r.Collection.Deleted != nil {
		r.Collection.Deleted(c, r)
	}
}

func (c *Call) aliasesOf(r *Resource) []string {
	var aliases []string
	for _, template := range r.Collection.Aliases {
		aliases = append(aliases, c.Expand(template, r))
	}
	if id := r.Data.Str("id"); r.Collection.dialect == computeDialect && id != "" {
		aliases = append(aliases, strings.TrimSuffix(r.Name, r.ID())+id)
	}
	return aliases
}

var placeholder = regexp.MustCompile(`\{[\w.]+\}`)

// Expand fills in a template of a Collection.
func (c *Call) Expand(template string, r *Resource) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		switch name := found[1 : len(found)-1]; name {
		case "name":
			return r.Name
		case "numberName":
			return c.ByNumber(r.Name)
		case "id":
			return r.ID()
		case "parent":
			return r.Parent()
		case "project":
			return r.Project
		case "number":
			return c.ProjectNumber(r.Project)
		default:
			return text(Object{"data": r.Data, "private": r.Private}.Get(name))
		}
	})
}
