package driver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
)

var containers = []Container{Project, Folder, Organization, BillingAccount}

// containerOf is the variable that a reference to each container kind fills.
var containerOf = map[string]Container{
	"Project": Project, "Folder": Folder, "Organization": Organization, "BillingAccount": BillingAccount,
}

// deepestParent bounds a chain of parent references, which could be a circle.
const deepestParent = 8

// locator works out which resource an object names: the one being resolved, or
// a referent that carries no identity.
type locator struct {
	ctx context.Context
	// r is the object on whose behalf lookups and calls are made.
	r      *Resource
	kind   *kind
	object *engine.Object
	tenant engine.Tenant
	depth  int
}

func (r *Resource) locator(ctx context.Context) locator {
	return locator{ctx: ctx, r: r, kind: r.kind, object: r.Object, tenant: r.request.Tenant}
}

// inName reports whether the field is part of the resource's name, and so is
// not mapped with the rest.
func (r *Resource) inName(n *node) bool {
	return n.Container || n.path == "spec.resourceID" || n.path == engine.Path("spec."+r.kind.PolicyOf) ||
		slices.ContainsFunc(r.kind.variables(), func(v string) bool { return strings.TrimSuffix(v, ".id") == string(n.path) })
}

func (k *kind) variables() (all []string) {
	for _, f := range k.forms {
		all = append(all, f.path.variables...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// takes reports whether the kind's resources can be in such a container.
func (k *kind) takes(container Container) bool {
	return slices.Contains(k.Under, container) || slices.Contains(k.variables(), string(container))
}

// place is the container that an object is in, and how it came to be.
type place struct {
	container Container
	id        string
	// explicit is unset where the namespace supplied it.
	explicit bool
}

// place finds the container by Config Connector's rule: a reference, else the
// object's annotation, else its Namespace's, else the namespace's name.
func (l locator) place() (place, error) {
	var found []place
	for _, path := range sortedKeys(l.kind.Fields) {
		field := l.kind.Fields[path]
		if reference, set := Get(l.object.Spec, path).(JSON); set && field.Container {
			referent, err := l.follow(field, "spec."+path, reference, nil)
			if err != nil {
				return place{}, err
			}
			found = append(found, place{containerOf[referent.form.kind.Name], referent.vars["id"], true})
		}
	}
	for i, annotations := range []map[string]string{l.object.Annotations, l.tenant.Annotations} {
		if len(found) > 0 {
			break
		}
		for _, container := range containers[:3] {
			// A kind in no container still needs a project for its bare references.
			applies := l.kind.takes(container) || container == Project && !slices.ContainsFunc(containers, l.kind.takes)
			if id := annotations[containerAnnotation(container)]; id != "" && applies {
				found = append(found, place{container, strings.TrimPrefix(id, string(container)+"s/"), i == 0})
			}
		}
	}

	switch {
	case len(found) > 1:
		return place{}, engine.Errorf(engine.Invalid, "both a %s and a %s are given as the parent; keep one", found[0].container, found[1].container)
	case len(found) == 1:
		return found[0], nil
	case l.object.Namespace != "default":
		return place{container: Project, id: l.object.Namespace}, nil
	}
	return place{}, nil
}

func containerAnnotation(container Container) string {
	return annotationPrefix + string(container) + "-id"
}

// surroundings returns the variables that need no referent.
func (l locator) surroundings() (Vars, place, error) {
	in, err := l.place()
	if err != nil {
		return nil, in, err
	}
	if strings.Contains(in.id, "/") {
		return nil, in, invalid(string(in.container), "%q is not an id", in.id)
	}
	vars := Vars{string(in.container): in.id}
	for _, variable := range append(l.kind.variables(), "spec.location", "spec.region", "spec.zone") {
		if path, inSpec := strings.CutPrefix(variable, "spec."); inSpec {
			vars[variable] = cmp.Or(Text(l.object.Spec, path), text(l.kind.Fields[path].Initial))
			if place := variable == "spec.region" || variable == "spec.zone"; place {
				vars[variable] = lastSegment(vars[variable]) // some write a self link
			} else {
				vars[variable] = Segment(vars[variable])
			}
		}
	}
	return vars, in, nil
}

// locate returns the name that the object's manifest spells.
func (l locator) locate() (name, place, error) {
	vars, in, err := l.surroundings()
	if err != nil {
		return name{}, in, err
	}
	for _, variable := range l.kind.variables() {
		path := strings.TrimPrefix(strings.TrimSuffix(variable, ".id"), "spec.")
		reference, set := Get(l.object.Spec, path).(JSON)
		if !set {
			continue
		}
		parent, err := l.follow(l.kind.Fields[path], "spec."+path, reference, vars)
		if err != nil {
			return name{}, in, err
		}
		vars["spec."+path] = parent.relative()
		if project := parent.vars[string(Project)]; project != "" && project != vars[string(Project)] && variable != "spec."+path {
			if in.explicit && !isNumber(vars[string(Project)]) {
				return name{}, in, invalid("spec."+path, "is in project %s, and this object in %s", project, vars[string(Project)])
			}
			vars[string(Project)], in.id = project, project
		}
	}
	if vars["id"], err = l.id(vars); err != nil {
		return name{}, in, err
	}

	n, missing := l.kind.named(vars, nil)
	if missing == "" && len(l.kind.Under) == 1 && vars[string(l.kind.Under[0])] == "" && l.depth == 0 {
		missing = string(l.kind.Under[0])
	}
	switch {
	case slices.Contains(containers, Container(missing)):
		return n, in, engine.Errorf(engine.Invalid, "no %s is given: set the annotation %s on the object or its Namespace", missing, containerAnnotation(Container(missing)))
	case missing != "":
		return n, in, invalid(strings.TrimSuffix(missing, ".id"), "is required")
	case hasDotSegment(n.relative()):
		return n, in, engine.Errorf(engine.Invalid, "%q is not a valid name", n.relative())
	}
	n, err = l.r.byProjectID(l.ctx, n)
	return n, in, err
}

func (l locator) id(around Vars) (string, error) {
	id := Text(l.object.Spec, "resourceID")
	if l.kind.Lookalike != nil && id == "" {
		if known, ok := l.kind.recorded(l.object); ok {
			return known.vars["id"], nil
		}
		return unnamed, nil
	}
	id = cmp.Or(id, l.object.Name)
	if !strings.Contains(id, "/") || l.kind.SlashInID {
		return Segment(id), nil
	}
	if whole, ok := l.kind.parse(id, around); ok && l.kind.Lookalike != nil {
		return whole.vars["id"], nil // the server's name for it, copied whole
	}
	return "", invalid("spec.resourceID", "%q must be the last part of the name only", id)
}

// recorded returns the name that a controller has left on the object.
func (k *kind) recorded(obj *engine.Object) (name, bool) {
	if n, ok := k.parseFull(obj.Identity()); ok {
		return n, true
	}
	for _, field := range []string{"externalRef", "selfLink", "name"} {
		if spelled := Text(obj.Status, field); strings.Contains(spelled, "/") {
			if n, ok := k.parse(spelled, nil); ok {
				return n, true
			}
		}
	}
	if id := Text(obj.Status, "name"); id != "" && k.Lookalike != nil {
		return name{vars: Vars{"id": lastSegment(id)}}, true
	}
	return name{}, false
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// byProjectID respells a name that has its project's number, so that one
// resource has one name.
func (r *Resource) byProjectID(ctx context.Context, n name) (name, error) {
	number := n.vars[string(Project)]
	if r.offline() || !isNumber(number) || !projectInName.MatchString(n.relative()) {
		return n, nil
	}
	id, err := r.client.ProjectID(ctx, number)
	if err != nil {
		return n, err
	}
	vars := maps.Clone(n.vars)
	for variable, value := range vars {
		if value == number && (variable == string(Project) || n.form.Path == "projects/{id}") {
			vars[variable] = id
		} else if isWholeName(variable) {
			vars[variable] = strings.Replace(value, "projects/"+number+"/", "projects/"+id+"/", 1)
		}
	}
	return name{n.form, vars}, nil
}

// identify sets the resource's name: from the manifest, or to remove it, from
// the identity that it is pinned to.
func (r *Resource) identify(ctx context.Context) error {
	l := r.locator(ctx)
	if pinned := r.Object.Identity(); pinned != "" && r.Goal == engine.Remove {
		var ok bool
		if owner, isPolicy := strings.CutSuffix(string(pinned), string(engine.Name("").Policy())); isPolicy && r.kind.PolicyOf != "" {
			r.name, ok = r.kind.catalog.parseFull(engine.Name(owner))
		} else {
			r.name, ok = r.kind.parseFull(pinned)
		}
		if !ok {
			return invalid("annotation holdfast.dev/identity", "%q does not name a %s", pinned, r.kind.Name)
		}
		r.around, _, _ = l.surroundings() // only to charge quota to the right project
		return nil
	}

	var in place
	var err error
	if r.kind.PolicyOf != "" {
		if r.around, _, err = l.surroundings(); err != nil {
			return err
		}
		return r.identifyPolicy(l)
	}
	if r.name, in, err = l.locate(); err != nil {
		return err
	}
	r.around = r.name.vars
	if !in.explicit && r.kind.takes(in.container) {
		r.defaulted = map[string]string{containerAnnotation(in.container): in.id}
	}
	return nil
}
