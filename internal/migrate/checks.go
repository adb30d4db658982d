package migrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const prefix = "cnrm.cloud.google.com/"

// honoured are the annotations, besides a kind's directives, that mean to holdfast
// what they meant before: those that it reads, keeps up, or has no need of.
var honoured = []string{
	"project-id", "folder-id", "organization-id", "deletion-policy", "reconcile-interval-in-seconds", "unmanaged",
	"state-into-spec", "management-conflict-prevention-policy", "mutable-but-unreadable-fields", "observed-secret-versions",
	"last-changed-cookie", "supports-ssa", "blueprint", "ignore-clusterless",
}

type checker struct {
	catalog *driver.Catalog
	kinds   map[string]driver.Description
	tenants map[string]engine.Tenant
	report  Report
}

// examined is an object being checked.
type examined struct {
	*unstructured.Unstructured
	report *Report
}

func (e examined) key() engine.Key {
	return engine.Key{Kind: e.GetKind(), Namespace: e.GetNamespace(), Name: e.GetName()}
}

func (e examined) note(severity Severity, format string, args ...any) *Finding {
	e.report.Findings = append(e.report.Findings, Finding{Object: e.key(), Severity: severity, Message: fmt.Sprintf(format, args...)})
	return &e.report.Findings[len(e.report.Findings)-1]
}

func (c *checker) check(raw *unstructured.Unstructured) {
	c.report.Objects++
	e := examined{raw, &c.report}
	kind, supported := c.kinds[e.GetKind()]
	switch {
	case strings.HasSuffix(e.GroupVersionKind().Group, "core.cnrm.cloud.google.com"):
		e.checkOperator()
		return
	case !supported:
		e.note(Blocks, "holdfast does not reconcile this kind")
		return
	}

	spec, _ := e.Object["spec"].(engine.JSON)
	status, _ := e.Object["status"].(engine.JSON)
	obj := &engine.Object{Key: e.key(), Labels: e.GetLabels(), Annotations: e.GetAnnotations(), Spec: spec, Status: status}
	for _, fault := range c.catalog.Validate(obj, c.tenants[e.GetNamespace()]) {
		e.note(Blocks, "%v", fault)
	}
	for _, field := range slices.Sorted(maps.Keys(kind.NoEffect)) {
		if reason, inert := strings.CutPrefix(kind.NoEffect[field], "Accepted: "); inert && isSet(engine.JSON{"spec": spec}, strings.Split(string(field), ".")) {
			e.note(Differs, "%s has no effect: %s", field, reason)
		}
	}
	e.checkAnnotations(kind)
	e.checkParent()
	if id := cmp.Or(driver.Text(spec, "resourceID"), lastOf(status, "externalRef"), lastOf(status, "name")); kind.ServerNamed && id != "" && !e.inGit("spec", "resourceID") {
		e.note(NotInGit, "the server picked its id, %s; applied afresh, it would make a second resource", id).Patch = e.patch(id, "spec", "resourceID")
	}
}

func lastOf(status engine.JSON, field string) string {
	return strings.TrimPrefix(path.Base(driver.Text(status, field)), ".")
}

// isSet reports whether a path has a value, in any item of the lists on the way.
func isSet(value any, path []string) bool {
	if items, isList := value.([]any); isList && len(path) > 0 {
		return slices.ContainsFunc(items, func(item any) bool { return isSet(item, path) })
	}
	block, _ := value.(engine.JSON)
	return value != nil && (len(path) == 0 || isSet(block[path[0]], path[1:]))
}

func (e examined) checkOperator() {
	if driver.Get(e.Object, "spec.experiments.multiClusterLease") != nil {
		e.note(Blocks, "spec.experiments.multiClusterLease is not supported, and would pause everything")
	}
	for _, field := range []string{"spec.version", "spec.experiments.controllerOverrides", "spec.pprof", "spec.containers", "spec.webhooks"} {
		if driver.Get(e.Object, field) != nil {
			e.note(Differs, "%s has no effect", field)
		}
	}
}

func (e examined) checkAnnotations(kind driver.Description) {
	annotations := e.GetAnnotations()
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		name, upstreams := strings.CutPrefix(key, prefix)
		_, isDirective := kind.Directives[name]
		switch value := annotations[key]; {
		case !upstreams:
		case name == "state-into-spec" && value == "merge":
			e.note(Differs, "%s: holdfast copies nothing into the spec, and does not enforce what was copied", key)
		case name == "management-conflict-prevention-policy" && value == "resource":
			e.note(Differs, "%s: holdfast respects a lease, and takes none", key)
		case !isDirective && !slices.Contains(honoured, name):
			e.note(Differs, "annotation %s has no effect", key)
		}
	}
}

// checkParent finds what Config Connector's webhook filled in when the object was created.
func (e examined) checkParent() {
	const message = "%s came from Config Connector's webhook; applied afresh, it would follow whatever its Namespace says then"
	for _, container := range []string{"project", "folder", "organization"} {
		annotation, reference := prefix+container+"-id", container+"Ref"
		if id := e.GetAnnotations()[annotation]; id != "" && !e.inGit("metadata", "annotations", annotation) {
			e.note(NotInGit, message, "annotation "+annotation).Patch = e.patch(id, "metadata", "annotations", annotation)
		}
		if value := driver.Get(e.Object, "spec."+reference); value != nil && !e.inGit("spec", reference) {
			e.note(NotInGit, message, "spec."+reference).Patch = e.patch(value, "spec", reference)
		}
	}
}

// inGit reports whether a field was written by whoever applies the manifests.
// What a webhook adds has no manager, and what a controller adds has that controller.
func (e examined) inGit(path ...string) bool {
	for _, entry := range e.GetManagedFields() {
		var owned any
		if entry.Manager == "cnrm-controller-manager" || entry.Manager == "holdfast" || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
			continue
		}
		steps := make([]string, len(path))
		for i, step := range path {
			steps[i] = "f:" + step
		}
		if isSet(owned, steps) {
			return true
		}
	}
	return false
}

func (e examined) patch(value any, path ...string) engine.JSON {
	patch := engine.JSON{
		"apiVersion": e.GetAPIVersion(), "kind": e.GetKind(),
		"metadata": engine.JSON{"name": e.GetName(), "namespace": e.GetNamespace()},
	}
	_ = unstructured.SetNestedField(patch, value, path...) // the way is all objects
	return patch
}
