package cluster

import (
	"bytes"
	_ "embed"
	"strings"
	"text/template"
)

//go:embed operatorcrds.yaml.tmpl
var operatorCRDTemplate string

// OperatorCRDs returns the CRDs of the operator kinds, as YAML documents. They
// accept what Config Connector's accept.
func OperatorCRDs() []byte {
	type crd struct {
		Group, Name, Singular, Plural string
		Core, Namespaced              bool
		Versions                      []string
	}
	var crds []crd
	for _, kind := range operatorKinds {
		c := crd{
			Group: kind.Group, Name: kind.Name, Singular: strings.ToLower(kind.Name), Plural: kind.Plural,
			Core: kind.Group == coreGroup, Namespaced: kind == contextKind || strings.HasPrefix(kind.Name, "Namespaced"),
			Versions: []string{kind.Version},
		}
		if !c.Core {
			// Not served, but a CRD cannot be replaced by one that lacks a version it has stored.
			c.Versions = []string{"v1alpha1", kind.Version}
		}
		crds = append(crds, c)
	}
	var out bytes.Buffer
	if err := template.Must(template.New("crds").Parse(operatorCRDTemplate)).Execute(&out, crds); err != nil {
		panic(err) // the template and its data are both fixed
	}
	return out.Bytes()
}
