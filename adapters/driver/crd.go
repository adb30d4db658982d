package driver

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// schema is the part of OpenAPI that the CRDs use.
type schema struct {
	Type                 Type               `json:"type,omitempty"`
	Description          string             `json:"description,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	AdditionalProperties *schema            `json:"additionalProperties,omitempty"`
	KeepUnknown          bool               `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
	Rules                []rule             `json:"x-kubernetes-validations,omitempty"`
}

type rule struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

func objectOf(names ...string) *schema {
	s := &schema{Type: Object, Properties: map[string]*schema{}}
	for _, name := range names {
		s.Properties[name] = &schema{Type: String}
	}
	return s
}

// CRDs returns the definitions of the named kinds, or of all, as YAML documents.
func (c *Catalog) CRDs(names ...string) ([]byte, error) {
	for _, name := range names {
		if k := c.kinds[name]; k == nil || k.ReferenceOnly {
			return nil, fmt.Errorf("holdfast does not reconcile a kind named %q", name)
		}
	}
	var out bytes.Buffer
	for _, k := range c.reconciled() {
		if len(names) > 0 && !slices.Contains(names, k.Name) {
			continue
		}
		m, err := k.model()
		if err != nil {
			return nil, err
		}
		document, err := yaml.Marshal(k.crd(m))
		if err != nil {
			return nil, err
		}
		out.WriteString("---\n")
		out.Write(document)
	}
	return out.Bytes(), nil
}

func (k *kind) crd(m *model) JSON {
	const ready = ".status.conditions[?(@.type=='Ready')]."
	version := func(name string, storage bool) JSON {
		return JSON{
			"name": name, "served": true, "storage": storage,
			"subresources": JSON{"status": JSON{}},
			"schema":       JSON{"openAPIV3Schema": k.rootSchema(m)},
			"additionalPrinterColumns": []JSON{
				{"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
				{"name": "Ready", "type": "string", "jsonPath": ready + "status"},
				{"name": "Status", "type": "string", "jsonPath": ready + "reason"},
				{"name": "Status Age", "type": "date", "jsonPath": ready + "lastTransitionTime"},
			},
		}
	}
	id, singular := k.kubernetes(), strings.ToLower(k.Name)
	versions := []JSON{version(id.Version, true)}
	if k.Alpha {
		versions = append(versions, version("v1alpha1", false))
	}
	return JSON{
		"apiVersion": "apiextensions.k8s.io/v1",
		"kind":       "CustomResourceDefinition",
		"metadata": JSON{
			"name":   id.Plural + "." + id.Group,
			"labels": JSON{"app.kubernetes.io/part-of": "holdfast"},
		},
		"spec": JSON{
			"group": id.Group, "scope": "Namespaced", "versions": versions,
			"names": JSON{
				"kind": k.Name, "listKind": k.Name + "List", "singular": singular, "plural": id.Plural,
				"shortNames": []string{"gcp" + singular, "gcp" + id.Plural}, "categories": []string{"gcp"},
			},
		},
	}
}

func (k *kind) rootSchema(m *model) *schema {
	spec, status := schemaOf(m.spec, true), schemaOf(m.status, false)
	status.Properties["observedGeneration"] = &schema{Type: Integer}
	status.Properties["conditions"] = &schema{Type: List, Items: objectOf("type", "status", "reason", "message", "lastTransitionTime")}

	root := objectOf("apiVersion", "kind")
	root.Properties["metadata"], root.Properties["spec"], root.Properties["status"] = &schema{Type: Object}, spec, status
	if len(spec.Required) > 0 {
		root.Required = []string{"spec"}
	}
	return root
}

// schemaOf describes a field. With guard, the outermost immutable field beneath
// gets a rule; the API server cannot compare the items of a list with their past.
func schemaOf(n *node, guard bool) *schema {
	ruled := guard && n.Immutable && n.Inert == ""
	guard = guard && !ruled

	s := &schema{Type: n.kind}
	switch {
	case n.kind == List:
		s.Items = schemaOf(n.item, false)
	case n.kind == StringMap:
		s.Type, s.AdditionalProperties = Object, schemaOf(n.item, false)
	case n.item != nil:
		s = schemaOf(n.item, false)
	case n.kind == Anything:
		s.Type, s.KeepUnknown, ruled = Object, true, false
	case n.isReference():
		s = objectOf("external", "kind", "name", "namespace")
		if n.Ref == AnyKind {
			s.Properties["apiVersion"] = &schema{Type: String}
		}
	case n.Secret:
		s = objectOf("value")
		s.Properties["valueFrom"] = objectOf()
		s.Properties["valueFrom"].Properties["secretKeyRef"] = objectOf("name", "key")
	case n.kind == Object:
		s = objectOf()
	}
	for _, child := range n.children {
		s.Properties[child.name] = schemaOf(child, guard)
		// Only the engine insists elsewhere, since an empty block is how to clear one.
		if child.Required && !child.Container && (n.path == "spec" || n.name == "") {
			s.Required = append(s.Required, child.name)
		}
	}
	if ruled {
		s.Rules = []rule{{"self == oldSelf", "cannot make changes to immutable field(s): " + string(n.path)}}
	}
	s.Description = n.describe()
	return s
}

// describe states what the declaration knows of a field, for kubectl explain.
func (n *node) describe() string {
	if n.name == "" {
		return ""
	}
	var facts []string
	note := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	note(n.Deprecated, "Deprecated.")
	note(n.Immutable && !n.inList, "Immutable.")
	note(n.CreateOnly, "Used on creation only.")
	note(n.Inert != "", "Has no effect: "+n.Inert+".")
	note(n.Unsupported != "", "Not supported: "+n.Unsupported+".")
	note(n.Ref != "" && n.Ref != AnyKind, "Refers to a "+strings.ReplaceAll(n.Ref, " ", " or ")+".")
	note(n.To != "" && n.To != ".", "The API's "+strings.TrimPrefix(n.To, "/")+".")
	note(n.Values != nil, "One of "+strings.Join(sortedKeys(n.Values), ", ")+".")
	note(n.path == "spec.resourceID", "The id in the cloud; metadata.name by default.")
	return strings.Join(facts, " ")
}
