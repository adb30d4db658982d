// Package life reads the cases of the one test that every kind passes, from
// creation to deletion. They are the YAML files in adapters/*/testdata, named
// Kind.yaml or Kind.variant.yaml.
package life

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// JSON is a decoded JSON object.
type JSON = map[string]any

// Case is one kind's story. In URLs and expected values, {name} stands for the
// relative name in the object's identity, {id} for its last segment, and
// {parent} for what comes before its last two.
type Case struct {
	// Kind and Title come from the file's name.
	Kind  string `json:"-"`
	Title string `json:"-"`

	// Setup is what exists beforehand, Secrets are the Kubernetes Secrets by name,
	// and Given are the objects referred to, without apiVersion.
	Setup   []Call                       `json:"setup"`
	Secrets map[string]map[string]string `json:"secrets"`
	Given   []JSON                       `json:"given"`

	// Minimal and Full are manifests without apiVersion and kind, named "minimal"
	// and "full" by default. Edit is a merge patch on Full.
	Minimal JSON `json:"minimal"`
	Full    JSON `json:"full"`
	Edit    JSON `json:"edit"`

	// Read fetches the resource past the adapter. Its answer must contain Created
	// after Full and Edited after Edit; a null there must be absent. Status is the
	// same for the status after Full.
	Read    Call `json:"read"`
	Created JSON `json:"created"`
	Edited  JSON `json:"edited"`
	Status  JSON `json:"status"`

	// Drift changes something that Edited, or with no edit Created, holds.
	Drift []Call `json:"drift"`
	// Again is a merge patch on Full for making it a second time, where a name
	// cannot be used twice.
	Again JSON `json:"again"`
	// Remove deletes the resource from outside; by default DELETE on Read's URL.
	Remove []Call `json:"remove"`
	// Deleted is what Read's answer contains once the resource is deleted, where
	// the answer is not an error.
	Deleted JSON `json:"deleted"`
	// ServerNamed resources are reported, and not made again, after Remove.
	ServerNamed bool `json:"serverNamed"`

	// Lacks gives the reason for each Step that the kind cannot have.
	Lacks map[Step]string `json:"lacks"`
	// Alternatives are other valid values for spec fields, by dotted path, for the
	// check that each field changes a request.
	Alternatives JSON `json:"alternatives"`
}

// Call is an outsider's request: "METHOD host/path", and its body. The live
// etag or fingerprint replaces "{etag}", "{fingerprint}" and the like in the body.
type Call struct {
	Call string `json:"call"`
	Body any    `json:"body"`
}

// Step is a part of the test that a kind may lack.
type Step string

// The steps that a kind may lack.
const (
	Edit     Step = "edit"
	Drift    Step = "drift"
	AuditLog Step = "audit log"
	// AssetFeed is for a kind whose changes show in no asset, not even its parent's.
	AssetFeed Step = "asset feed"
	Removal   Step = "outside deletion"
	Export    Step = "export"
	Delete    Step = "delete"
	// Reading is for a kind whose API has no call to read it.
	Reading Step = "read"
	// Sibling is a second resource of the kind beside the first.
	Sibling Step = "sibling"
)

// Load reads every case under the repository's root.
func Load(root string) (cases []Case, err error) {
	paths, err := filepath.Glob(filepath.Join(root, "adapters", "*", "testdata", "*.yaml"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var c Case
		if err := yaml.UnmarshalStrict(text, &c); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		c.Title = strings.TrimSuffix(filepath.Base(path), ".yaml")
		c.Kind, _, _ = strings.Cut(c.Title, ".")
		c.Minimal = Patched(JSON{"kind": c.Kind, "metadata": JSON{"name": "minimal"}}, c.Minimal)
		c.Full = Patched(JSON{"kind": c.Kind, "metadata": JSON{"name": "full"}}, c.Full)
		cases = append(cases, c)
	}
	return cases, err
}

// Has reports whether the kind has the step.
func (c Case) Has(step Step) bool { return c.Lacks[step] == "" }

// Patched returns a copy of doc with a JSON merge patch applied.
func Patched(doc, patch JSON) JSON {
	patched := JSON{}
	maps.Copy(patched, doc)
	for name, value := range patch {
		inner, isObject := value.(JSON)
		old, _ := patched[name].(JSON)
		switch {
		case value == nil:
			delete(patched, name)
		case isObject && len(inner) > 0:
			patched[name] = Patched(old, inner)
		default:
			patched[name] = value
		}
	}
	return patched
}
