package sim

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var urlPrefix = regexp.MustCompile(`^(https://[^/]+/(\w+/)?(v\d\w*|beta|alpha)/|//[^/]+/|/)`)

// NameIn returns the resource name in a URL, a full resource name or a name.
func NameIn(reference string) string { return urlPrefix.ReplaceAllString(reference, "") }

// targetOf returns the resource that a value of a Ref in r names.
func (c *Call) targetOf(r *Resource, ref Ref, value string) key {
	service, name := cmp.Or(ref.Service, r.Collection.service), NameIn(value)
	switch first, _, hasPath := strings.Cut(name, "/"); {
	case !hasPath:
		name = c.Expand(ref.Prefix, r) + name
	case service == "compute" && slices.Contains([]string{"global", "regions", "zones"}, first):
		name = "projects/" + r.Project + "/" + name
	}
	return key{service, c.Canonical(service, name)}
}

// targetsOf returns what r names in its Refs.
func (c *Call) targetsOf(r *Resource) []key { return c.targetsWhere(r, func(Ref) bool { return true }) }

func (c *Call) targetsWhere(r *Resource, keep func(Ref) bool) []key {
	var targets []key
	var collect func(ref Ref, v any, path string)
	collect = func(ref Ref, v any, path string) {
		if list, isList := v.([]any); isList {
			for _, item := range list {
				collect(ref, item, path)
			}
		} else if head, rest, _ := strings.Cut(path, "."); head != "" && v != nil {
			collect(ref, asObject(v)[head], rest)
		} else if value := text(v); ref.covers(value) {
			targets = append(targets, c.targetOf(r, ref, value))
		}
	}
	for _, ref := range r.Collection.Refs {
		if keep(ref) {
			collect(ref, r.Data, ref.Field)
		}
	}
	if r.Collection.Holds != nil {
		for _, name := range r.Collection.Holds(r) {
			targets = append(targets, key{r.Collection.service, name})
		}
	}
	return targets
}

func (ref Ref) covers(value string) bool {
	return value != "" && (ref.Except == nil || !ref.Except.MatchString(value))
}

// resolveRefs checks the references that next adds, and spells them as the API does.
func (c *Call) resolveRefs(old, next *Resource) error {
	var failure error
	for _, ref := range next.Collection.Refs {
		next.Data.Rewrite(ref.Field, func(v any) any {
			value := text(v)
			if !ref.covers(value) {
				return v
			}
			target := c.targetOf(next, ref, value)
			if old == nil || !slices.Contains(old.targets, target) {
				failure = cmp.Or(failure, c.checkTarget(ref, value, target))
			}
			if next.Collection.dialect == computeDialect && target.service == "compute" {
				return SelfLink(target.name)
			}
			return v
		})
	}
	return failure
}

func (c *Call) checkTarget(ref Ref, value string, target key) error {
	if !strings.Contains(target.name, "/") {
		return Invalid("Invalid value for field '%s': '%s'. The resource name or URL is malformed.", ref.Field, value)
	}
	if collectionOf(target.service, target.name) != nil && c.Find(target.service, target.name) == nil {
		return notFound(target.service, target.name)
	}
	return nil
}

// checkUnused refuses to delete r while it has children or is referred to.
func (c *Call) checkUnused(r *Resource) error {
	for _, child := range c.Under(r.Collection.service, r.Name+"/") {
		if !child.Collection.GoesWithParent && !child.Attached {
			return Precondition("The resource '%s' is not empty: it holds '%s'.", r.Name, child.Name).Because("containerNotEmpty")
		}
	}
	for _, referrer := range c.Referrers(r) {
		if referrer.Attached {
			if err := c.checkUnused(referrer); err != nil {
				return err
			}
		} else if slices.Contains(c.targetsWhere(referrer, func(ref Ref) bool { return !ref.Weak }), r.key()) {
			return Precondition("The %s resource '%s' is already being used by '%s'",
				lowerFirst(r.Collection.schema), r.Name, referrer.Name).Because("resourceInUseByAnotherResource")
		}
	}
	return nil
}
