// Package migrate reads a cluster that Config Connector runs in, and says what
// would change under holdfast. It writes nothing, and calls no Google API.
package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// Severity is how much a Finding matters.
type Severity string

const (
	// Blocks is something that holdfast cannot honour.
	Blocks Severity = "blocks"
	// NotInGit is identity that only the cluster holds, and that goes with the CRDs.
	NotInGit Severity = "not in Git"
	// Differs works, but not as it did.
	Differs Severity = "differs"
)

// Finding is one thing to know about one object.
type Finding struct {
	Object   engine.Key `json:"object"`
	Severity Severity   `json:"severity"`
	Message  string     `json:"message"`
	// Patch, merged into the object's manifest, mends a NotInGit finding.
	Patch engine.JSON `json:"patch,omitempty"`
}

// Report is the outcome of a Check.
type Report struct {
	Objects  int       `json:"objects"`
	Findings []Finding `json:"findings"`
}

// Ready reports whether the switch can be made as things are.
func (r Report) Ready() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity != Differs })
}

// Check examines every Config Connector object in a namespace, or with "", in all.
func Check(ctx context.Context, client dynamic.Interface, catalog *driver.Catalog, namespace string) (Report, error) {
	c := checker{catalog: catalog, tenants: map[string]engine.Tenant{}, kinds: map[string]driver.Description{}}
	descriptions, err := catalog.Describe()
	if err != nil {
		return Report{}, err
	}
	for _, d := range descriptions {
		c.kinds[d.Kind.Name] = d
	}
	err = each(ctx, client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}), func(ns *unstructured.Unstructured) {
		c.tenants[ns.GetName()] = engine.Tenant{Annotations: ns.GetAnnotations()}
	})
	if err != nil {
		return Report{}, fmt.Errorf("listing namespaces: %w", err)
	}

	var resources []dynamic.ResourceInterface
	crds := client.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	err = each(ctx, crds, func(crd *unstructured.Unstructured) {
		group, versions := driver.Text(crd.Object, "spec.group"), driver.Items(crd.Object, "spec.versions")
		stored := slices.IndexFunc(versions, func(v engine.JSON) bool { return v["storage"] == true })
		if !strings.HasSuffix(group, ".cnrm.cloud.google.com") || stored < 0 {
			return
		}
		resource := client.Resource(schema.GroupVersionResource{
			Group: group, Version: driver.Text(versions[stored], "name"), Resource: driver.Text(crd.Object, "spec.names.plural"),
		})
		if driver.Text(crd.Object, "spec.scope") == "Namespaced" {
			resources = append(resources, resource.Namespace(namespace))
		} else {
			resources = append(resources, resource)
		}
	})
	if err != nil {
		return Report{}, fmt.Errorf("listing CRDs: %w", err)
	}
	for _, resource := range resources {
		if err := each(ctx, resource, c.check); err != nil {
			return Report{}, fmt.Errorf("listing objects: %w", err)
		}
	}
	return c.report, nil
}

func each(ctx context.Context, resource dynamic.ResourceInterface, visit func(*unstructured.Unstructured)) error {
	list := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return resource.List(ctx, options)
	}
	return pager.New(list).EachListItem(ctx, metav1.ListOptions{}, func(obj runtime.Object) error {
		visit(obj.(*unstructured.Unstructured))
		return nil
	})
}
