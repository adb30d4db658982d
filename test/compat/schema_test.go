//go:build compat

package compat

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func material(t *testing.T, path ...string) string {
	root := os.Getenv("HOLDFAST_COMPAT")
	require.NotEmpty(t, root, "HOLDFAST_COMPAT must name the compatibility material")
	return filepath.Join(append([]string{root}, path...)...)
}

type definition struct {
	Spec struct {
		Group, Scope string
		Names        struct {
			Kind, Plural, Singular string
			ShortNames, Categories []string
		}
		Versions []version
	}
}

type version struct {
	Name                     string
	Served, Storage          bool
	AdditionalPrinterColumns []struct{ Name, Type, JSONPath string }
	Schema                   struct{ OpenAPIV3Schema *schema }
}

type schema struct {
	Type, Description string
	Required          []string
	Enum              []any
	Properties        map[string]*schema
	Items             *schema
	Entries           *schema `json:"additionalProperties"`
	KeepUnknown       bool    `json:"x-kubernetes-preserve-unknown-fields"`
}

func (d definition) stored() version {
	return d.Spec.Versions[slices.IndexFunc(d.Spec.Versions, func(v version) bool { return v.Storage })]
}

func (d definition) served() (names []string) {
	for _, v := range d.Spec.Versions {
		if v.Served {
			names = append(names, v.Name)
		}
	}
	return names
}

func kindNames() (names []string) {
	for _, kind := range testbed.Catalog().Kinds() {
		names = append(names, kind.Name)
	}
	return slices.Compact(names)
}

func definitions(t *testing.T, kind string) (upstream, ours definition) {
	text, err := os.ReadFile(material(t, "crds", kind+".yaml"))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(string(text), "additionalProperties: true", "additionalProperties: {}")), &upstream))
	text, err = testbed.Catalog().CRDs(kind)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &ours))
	return upstream, ours
}

func TestOurCRDsHoldUpstreams(t *testing.T) {
	for _, kind := range kindNames() {
		t.Run(kind, func(t *testing.T) {
			upstream, ours := definitions(t, kind)
			assert.Equal(t, upstream.Spec.Group, ours.Spec.Group)
			assert.Equal(t, upstream.Spec.Scope, ours.Spec.Scope)
			assert.Equal(t, upstream.Spec.Names.Plural, ours.Spec.Names.Plural)
			assert.Equal(t, upstream.Spec.Names.Singular, ours.Spec.Names.Singular)
			assert.Subset(t, ours.Spec.Names.ShortNames, upstream.Spec.Names.ShortNames)
			assert.Subset(t, ours.Spec.Names.Categories, upstream.Spec.Names.Categories)
			assert.ElementsMatch(t, upstream.served(), ours.served())
			assert.Subset(t, ours.stored().AdditionalPrinterColumns, upstream.stored().AdditionalPrinterColumns)

			theirs, mine := upstream.stored().Schema.OpenAPIV3Schema, ours.stored().Schema.OpenAPIV3Schema
			for _, part := range []string{"spec", "status"} {
				if theirs.Properties[part] != nil {
					compareSchemas(t, part, theirs.Properties[part], mine.Properties[part])
				}
			}
		})
	}
}

func compareSchemas(t *testing.T, path string, theirs, ours *schema) {
	switch {
	case ours == nil:
		t.Errorf("%s is missing", path)
		return
	case theirs.Type != "" && theirs.Type != ours.Type:
		t.Errorf("%s is of type %s, not %s", path, ours.Type, theirs.Type)
		return
	case ours.KeepUnknown:
		return
	case theirs.KeepUnknown && len(theirs.Properties) == 0 && ours.Entries == nil && path != "spec" && len(ours.Properties) == 0:
		t.Errorf("%s takes any fields upstream", path)
	}
	for _, name := range ours.Required {
		if !slices.Contains(theirs.Required, name) {
			t.Errorf("%s.%s is required, and is not upstream", path, name)
		}
	}
	for name, child := range theirs.Properties {
		compareSchemas(t, path+"."+name, child, ours.Properties[name])
	}
	for name := range ours.Properties {
		// Upstream's CRDs would prune it, and holdfast would write it for ever.
		if strings.HasPrefix(path, "status") && theirs.Properties[name] == nil && !theirs.KeepUnknown {
			t.Errorf("%s.%s is not in upstream's status", path, name)
		}
	}
	if element := cmp.Or(theirs.Items, theirs.Entries); element != nil {
		compareSchemas(t, path+"[]", element, cmp.Or(ours.Items, ours.Entries))
	}
}

// The manual says from this list which kinds have been held against recorded traffic.
func TestTheListOfUnrecordedKindsIsTrue(t *testing.T) {
	unrecorded, err := os.ReadFile("unrecorded.txt")
	require.NoError(t, err)
	for _, kind := range kindNames() {
		cases, _ := filepath.Glob(material(t, "cases", kind, "*.json"))
		assert.Equal(t, len(cases) == 0, slices.Contains(strings.Fields(string(unrecorded)), kind), kind)
	}
}
