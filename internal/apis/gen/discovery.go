package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

type document struct {
	resource
	RootURL     string `json:"rootUrl"`
	ServicePath string
	Schemas     map[string]*property
}

type resource struct {
	Resources map[string]resource
	Methods   map[string]method
}

type method struct {
	HTTPMethod        string
	Path, FlatPath    string
	Parameters        map[string]*property
	Request, Response property
}

type property struct {
	Ref                                 string `json:"$ref"`
	Type, Format, Description, Location string
	Enum                                []string
	ReadOnly, Required                  bool
	Items, AdditionalProperties         *property
	Properties                          map[string]*property
}

// Field behaviour is stated at the start of the description, in several styles.
var (
	outputOnly = regexp.MustCompile(`(?i)^((optional|immutable|identifier)\. )*\[?output[ -]only(\]|\.)`)
	inputOnly  = regexp.MustCompile(`(?i)^((optional|required|immutable)\. )*\[?input[ -]only(\]|\.)`)
	immutable  = regexp.MustCompile(`(?i)^((optional|required|input only)\. )*immutable\.`)
)

var documentRoot = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "mod", "download", "-json", "google.golang.org/api").Output()
	if err != nil {
		return "", fmt.Errorf("finding the Discovery documents: %w", err)
	}
	var module struct{ Dir string }
	err = json.Unmarshal(out, &module)
	return module.Dir, err
})

// fromDiscovery keeps the methods of the given collections and every schema
// that they reach.
func fromDiscovery(id string, collections []string) (*apis.API, error) {
	c := converter{api: &apis.API{ID: id, Methods: map[string]*apis.Method{}, Schemas: map[string]apis.Schema{}}}
	if err := c.load(id); err != nil {
		return nil, err
	}
	c.api.Host = strings.Trim(strings.TrimPrefix(c.doc.RootURL, "https://"), "/")
	var betaFields []string
	for _, collection := range collections {
		if field, isBeta := strings.CutPrefix(collection, "+"); isBeta {
			betaFields = append(betaFields, field)
			continue
		}
		found := c.doc.resource
		for name := range strings.SplitSeq(collection, ".") {
			found = found.Resources[name]
		}
		if len(found.Methods) == 0 {
			return nil, fmt.Errorf("no collection %q", collection)
		}
		for name, m := range found.Methods {
			c.api.Methods[collection+"."+name] = c.method(m)
		}
	}
	return c.api, addBetaFields(c.api, betaFields)
}

func addBetaFields(api *apis.API, fields []string) error {
	if len(fields) == 0 {
		return nil
	}
	beta := converter{api: api}
	if err := beta.load("compute/v0.beta"); err != nil {
		return err
	}
	for _, field := range fields {
		schema, name, _ := strings.Cut(field, ".")
		in := beta.doc.Schemas[schema]
		if in == nil || in.Properties[name] == nil || api.Schemas[schema] == nil || api.Schemas[schema][name] != nil {
			return fmt.Errorf("%s is not a field that only the beta API has", field)
		}
		api.Schemas[schema][name] = beta.field(field, in.Properties[name])
		api.Schemas[schema][name].Beta = true
	}
	return nil
}

type converter struct {
	doc document
	api *apis.API
}

func (c *converter) load(id string) error {
	root, err := documentRoot()
	if err != nil {
		return err
	}
	service, _, _ := strings.Cut(id, "/")
	data, err := os.ReadFile(filepath.Join(root, id, service+"-api.json"))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, &c.doc)
}

func (c *converter) method(m method) *apis.Method {
	converted := &apis.Method{
		HTTP:     m.HTTPMethod,
		Path:     c.doc.ServicePath + cmp.Or(m.FlatPath, m.Path),
		Query:    map[string]*apis.Field{},
		Request:  m.Request.Ref,
		Response: m.Response.Ref,
	}
	for name, p := range m.Parameters {
		if p.Location == "query" {
			converted.Query[name] = &apis.Field{Type: apis.Type(p.Type), Format: p.Format, Enum: p.Enum, Required: p.Required}
		}
	}
	for _, name := range []string{m.Request.Ref, m.Response.Ref} {
		if name != "" {
			c.schema(name, c.doc.Schemas[name])
		}
	}
	return converted
}

func (c *converter) schema(name string, p *property) {
	if _, seen := c.api.Schemas[name]; seen {
		return
	}
	schema := apis.Schema{}
	c.api.Schemas[name] = schema
	for member, child := range p.Properties {
		schema[member] = c.field(name+"."+member, child)
	}
}

// field converts p. An inline message becomes a schema named by its path.
func (c *converter) field(path string, p *property) *apis.Field {
	f := &apis.Field{
		Type: apis.Type(p.Type), Format: p.Format, Enum: p.Enum,
		OutputOnly: p.ReadOnly || outputOnly.MatchString(p.Description),
		InputOnly:  inputOnly.MatchString(p.Description),
		Immutable:  immutable.MatchString(p.Description),
	}
	if p.Ref != "" {
		path, p = p.Ref, c.doc.Schemas[p.Ref]
		f.Type = apis.Type(p.Type)
	}
	switch {
	case p.Items != nil:
		f.Items = c.field(path, p.Items)
	case p.AdditionalProperties != nil:
		f.Type, f.Items = apis.Map, c.field(path, p.AdditionalProperties)
	case p.Type == "object":
		f.Type, f.Ref = apis.Message, path
		c.schema(path, p)
	}
	return f
}
