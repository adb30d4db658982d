package driver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
)

// Export reads a resource and maps it back to an object that, applied, would
// change nothing. The caller gives the object its name and namespace. project is
// needed only where the resource's name has none.
func (c *Catalog) Export(ctx context.Context, cloud Cloud, kindName string, full engine.Name, project string) (*engine.Object, error) {
	k := c.kinds[kindName]
	if k == nil || k.ReferenceOnly || k.PolicyOf != "" {
		return nil, fmt.Errorf("a %s cannot be exported", kindName)
	}
	n, ok := k.parseFull(full)
	if !ok {
		return nil, fmt.Errorf("%s does not name a %s", full, kindName)
	}
	m, err := k.model()
	if err != nil {
		return nil, err
	}
	obj := &engine.Object{Key: engine.Key{Kind: k.Name}, Labels: map[string]string{}, Annotations: map[string]string{}}
	r := &Resource{Object: obj, Goal: engine.Observe, kind: k, model: m, client: cloud.For(engine.Principal{}), name: n, around: Vars{string(Project): project}}
	lives, err := (&adapter{k, cloud}).Read(ctx, []engine.Target{&target{resource: r}})
	if err != nil {
		return nil, err
	}
	if r.Live = lives[0]; r.Live == nil {
		return nil, engine.Errorf(engine.NotFound, "%s does not exist", full)
	}

	obj.Spec = decoder{r: r}.members(m.spec, r.Live)
	r.exportName(obj)
	for key, value := range r.liveLabels() {
		obj.Labels[key] = text(value)
	}
	maps.DeleteFunc(obj.Labels, func(key, _ string) bool { return key == ManagedLabel || isForeignLabel(key) })
	if k.Export != nil {
		k.Export(r, obj)
	}
	return obj, nil
}

// exportName puts the parts of the resource's name where a manifest has them.
func (r *Resource) exportName(obj *engine.Object) {
	if !r.kind.NoResourceID {
		obj.Spec["resourceID"] = segmentUnescaper.Replace(r.name.vars["id"])
	}
	variables := r.name.form.path.variables
	for _, variable := range variables {
		path, inSpec := strings.CutPrefix(strings.TrimSuffix(variable, ".id"), "spec.")
		value := r.name.vars[variable]
		switch {
		case inSpec && isWholeName("spec."+path):
			Put(obj.Spec, path, JSON{"external": value})
		case inSpec:
			scalar, _ := convertScalar(segmentUnescaper.Replace(value), r.model.byPath[engine.Path("spec."+path)].kind)
			Put(obj.Spec, path, scalar)
		}
	}
	if r.model.spec.child("location") != nil && obj.Spec["location"] == nil && strings.Contains(r.name.form.Path, "/global/") {
		obj.Spec["location"] = "global"
	}

	for _, container := range containers {
		id := r.variable(string(container))
		if id == "" || !slices.Contains(variables, string(container)) && !slices.Contains(r.kind.Under, container) {
			continue
		}
		i := slices.IndexFunc(r.model.spec.children, func(n *node) bool { return n.Container && containerOf[n.Ref] == container })
		if i < 0 {
			obj.Annotations[containerAnnotation(container)] = id
		} else if reference := r.model.spec.children[i]; reference.Local {
			obj.Spec[reference.name] = JSON{"external": id}
		}
	}
}
