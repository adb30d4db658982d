package sim

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Payload returns the resource in the request: the body, or the member of it
// that has the collection's schema.
func (c *Call) Payload() Object {
	if c.route.Request != c.Collection.schema {
		for name, f := range c.route.api.Schemas[c.route.Request] {
			if f.Ref == c.Collection.schema {
				return c.Body.Obj(name)
			}
		}
	}
	return c.Body
}

// Create is the standard create or insert.
func Create(c *Call) (Object, error) {
	col, name := c.Collection, c.Name
	data := col.input(c.Payload())
	if !isVariable(c.route.template[len(c.route.template)-1]) {
		name += "/" + c.newID(data)
	}
	return c.Insert(c.newResource(col, name, data))
}

// newID returns the id that a create asks for, or that the server picks.
func (c *Call) newID(data Object) string {
	if c.Collection.ID != nil {
		return c.Collection.ID(c, data)
	}
	given := Object{}
	if c.route.Request != c.Collection.schema {
		maps.Copy(given, c.Body)
	}
	for name := range c.Query {
		given[name] = c.Query.Get(name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if strings.HasSuffix(name, "Id") && !slices.Contains([]string{"requestId", "clientOperationId", "parentId", "projectId"}, name) {
			return EscapeID(text(given[name]))
		}
	}
	return EscapeID(data.Str("name"))
}

// Insert checks and creates r as the outcome of the call. See New.
func (c *Call) Insert(r *Resource) (Object, error) {
	if col := r.Collection; !col.idPattern.MatchString(r.ID()) {
		return nil, Invalid("Invalid resource name or id %q: it must match %s.", r.ID(), col.idPattern)
	}
	check := func(taken bool) error {
		if old := c.cloud.resources[r.key()]; taken || old != nil && !old.implicit {
			return Exists("The resource '%s' already exists", r.Name)
		}
		return c.checkParent(r.Name)
	}
	if err := check(c.cloud.running[r.key()] > 0); err != nil {
		return nil, err
	}
	if err := c.prepare(nil, r); err != nil {
		return nil, err
	}
	return c.Commit(r, func() (Object, error) {
		if err := cmp.Or(check(false), c.resolveRefs(nil, r)); err != nil {
			return nil, err
		}
		c.Save(r)
		return c.reply(r), nil
	})
}

// Patch is the standard patch or update: by mask where the method has one,
// otherwise a merge patch or, for PUT, a replacement.
func Patch(c *Call) (Object, error) {
	col, given := c.Collection, c.Payload()
	mask := cmp.Or(c.Query.Get("updateMask"), c.Body.Str("updateMask"))
	takesMask := c.route.Query["updateMask"] != nil || c.route.api.Schemas[c.route.Request]["updateMask"] != nil
	if takesMask && mask == "" && !col.MaskOptional {
		return nil, Invalid("The update mask must be set, and must not be empty.")
	}
	return c.update(true, func(r *Resource) error {
		if err := c.checkVersion(r, given); err != nil {
			return err
		}
		old, patch := r.Data.Clone(), col.input(given)
		if name := patch.Str("name"); col.dialect != protoDialect && name != "" && name != old.Str("name") {
			return Invalid("Invalid value for field 'name': a resource cannot be renamed.")
		}
		switch {
		case mask != "" && mask != "*":
			if err := col.applyMask(r.Data, patch, mask); err != nil {
				return err
			}
		case takesMask || c.route.HTTP == http.MethodPut:
			r.Data = patch
		default:
			r.Data.Merge(patch)
		}
		col.carryOver(old, r.Data)
		return nil
	})
}

// checkVersion refuses a write that was based on an older version of r.
func (c *Call) checkVersion(r *Resource, given Object) error {
	etag := cmp.Or(c.Header.Get("If-Match"), c.Query.Get("etag"))
	if r.Collection.dialect == protoDialect {
		etag = cmp.Or(etag, given.Str("etag"))
	}
	if etag != "" && etag != r.Data.Str("etag") {
		return c.Stale("etag")
	}
	fingerprint := given.Str("fingerprint")
	if fingerprint == "" && given != nil && r.Collection.NeedsFingerprint {
		return Invalid("Required field 'resource.fingerprint' not specified").Because("required")
	}
	if fingerprint != "" && r.Collection.dialect == computeDialect && fingerprint != r.Data.Str("fingerprint") {
		return c.Stale("fingerprint")
	}
	return nil
}

// Update changes the call's target, in an operation if the method has one.
// Defaults, Refs and Prepare apply; immutability does not. The change is made
// to a copy, and again if the resource has moved on when the operation ends.
func (c *Call) Update(change func(r *Resource) error) (Object, error) { return c.update(false, change) }

func (c *Call) update(checkImmutable bool, change func(r *Resource) error) (Object, error) {
	var old, next *Resource
	plan := func() error {
		current, err := c.Target()
		if err != nil {
			return err
		}
		if current == old {
			return c.resolveRefs(old, next)
		}
		old, next = current, current.Clone()
		if err := change(next); err != nil {
			return err
		}
		if err := c.prepare(old, next); err != nil || !checkImmutable {
			return err
		}
		return old.Collection.checkImmutable(old.Data, next.Data)
	}
	if err := plan(); err != nil {
		return nil, err
	}
	return c.Commit(next, func() (Object, error) {
		if err := plan(); err != nil {
			return nil, err
		}
		c.Save(next)
		return c.reply(next), nil
	})
}

// Delete is the standard delete.
func Delete(c *Call) (Object, error) {
	plan := func() (*Resource, error) {
		r, err := c.Target()
		if err != nil {
			return nil, err
		}
		if r.Collection.CanDelete != nil {
			err = r.Collection.CanDelete(c, r)
		}
		return r, cmp.Or(c.checkVersion(r, nil), err, c.checkUnused(r))
	}
	r, err := plan()
	if err != nil {
		return nil, err
	}
	return c.Commit(r, func() (Object, error) {
		r, err := plan()
		switch {
		case err != nil:
			return nil, err
		case r.Collection.SoftDelete != nil:
			r = r.Clone()
			r.Collection.SoftDelete(c, r)
			c.Save(r)
			return c.reply(r), nil
		}
		answer := Object{}
		if !c.route.isAsync() {
			answer = c.reply(r)
		}
		c.Drop(r)
		return answer, nil
	})
}

// reply is the result of a write: the resource, if the method returns it.
func (c *Call) reply(r *Resource) Object {
	if c.route.isAsync() || c.route.Response == r.Collection.schema {
		return c.View(r)
	}
	return Object{}
}

// prepare turns what a caller asked for into what would be stored.
func (c *Call) prepare(old, next *Resource) error {
	col := next.Collection
	c.cloud.faults.forgetUnstored(old, next)
	c.complete(old, next)
	for _, field := range col.Required {
		if !next.Data.Has(field) {
			return Invalid("Required field '%s' not specified", field).Because("required")
		}
	}
	if err := cmp.Or(c.resolveRefs(old, next), checkLabels(next)); err != nil {
		return err
	}
	if col.Prepare != nil {
		if err := col.Prepare(c, old, next); err != nil {
			return err
		}
	}
	next.Data = next.Data.Clone()
	col.prune(next.Data)
	return nil
}

// complete gives next its defaults and the fields that identify it.
func (c *Call) complete(old, next *Resource) {
	col := next.Collection
	next.Data = next.Data.Clone()
	col.prune(next.Data)
	for _, field := range slices.Sorted(maps.Keys(col.Defaults)) {
		next.Data.Default(field, col.Defaults[field])
	}
	c.stampIdentity(old, next)
}

// stamp sets a field of r, if its schema has one of that name.
func stamp(r *Resource, field string, value any) {
	if r.Collection.fields()[field] != nil {
		r.Data.Set(field, value)
	}
}

// stampOnce is stamp for a value that an update keeps.
func stampOnce(old, next *Resource, field string, value func() string) {
	if old != nil && old.Data.Has(field) {
		stamp(next, field, old.Data[field])
	} else if next.Collection.fields()[field] != nil {
		stamp(next, field, value())
	}
}

func (c *Call) stampIdentity(old, next *Resource) {
	col := next.Collection
	template := "{id}"
	if col.dialect == protoDialect {
		template = "{name}"
	}
	stamp(next, "name", c.Expand(cmp.Or(col.NameField, template), next))
	stampOnce(old, next, "createTime", Now)
	stampOnce(old, next, "uid", func() string {
		n := c.NewNumber(32)
		return strings.Join([]string{n[:8], n[8:12], n[12:16], n[16:20], n[20:]}, "-")
	})
	if col.dialect == computeDialect {
		c.stampCompute(old, next)
	}
}

func (c *Call) stampVersion(r *Resource) {
	stamp(r, "updateTime", Now())
	stamp(r, "etag", c.NewEtag())
	if r.Collection.dialect == computeDialect {
		stamp(r, "fingerprint", c.NewEtag())
		stamp(r, "labelFingerprint", Fingerprint(r.Data["labels"]))
	}
}

// NewEtag returns an etag or fingerprint that has not been used.
func (c *Call) NewEtag() string {
	c.cloud.versions++
	return base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, 0x0706<<48|c.cloud.versions))
}
