// Package apis holds the facts of Google's REST APIs: routes, parameters and
// schemas, boiled down from their Discovery documents by go generate.
//
// The driver builds requests from these tables and the sandbox checks requests
// against them. Neither learns anything from the other.
package apis

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
)

//go:generate go run ./gen sources.txt tables

//go:embed tables/*.json
var tables embed.FS

// API is one version of one service. It is shared and must not be changed.
type API struct {
	// ID is the service and version, as in "compute/v1".
	ID   string `json:"id"`
	Host string `json:"host"`
	// Methods are keyed by collection and name, as in "projects.topics.patch".
	Methods map[string]*Method `json:"methods"`
	Schemas map[string]Schema  `json:"schemas"`
}

// Method is one REST call.
type Method struct {
	HTTP string `json:"http"`
	// Path follows the host. Each {variable} stands for one segment.
	Path     string            `json:"path"`
	Query    map[string]*Field `json:"query,omitempty"`
	Request  string            `json:"request,omitempty"`
	Response string            `json:"response,omitempty"`
}

// Schema is a message's fields by JSON name.
type Schema map[string]*Field

// Type is the JSON type of a field.
type Type string

// The types of a Field.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Array   Type = "array"   // of Field.Items
	Map     Type = "map"     // from strings to Field.Items
	Message Type = "message" // of the schema Field.Ref
	Any     Type = "any"
)

// Field is a member of a schema, an element of one, or a query parameter.
type Field struct {
	Type Type `json:"type"`
	// Format refines Type: "int64" on a string, "google-duration", "byte".
	Format string   `json:"format,omitempty"`
	Ref    string   `json:"ref,omitempty"`
	Items  *Field   `json:"items,omitempty"`
	Enum   []string `json:"enum,omitempty"`

	OutputOnly bool `json:"output,omitempty"`
	InputOnly  bool `json:"input,omitempty"`
	Immutable  bool `json:"immutable,omitempty"`
	// Beta fields are Compute Engine's, and exist only under "compute/beta".
	Beta bool `json:"beta,omitempty"`
	// Required is known for query parameters only.
	Required bool `json:"required,omitempty"`
}

// IsInt64 reports whether the field is an integer that travels as a string.
func (f *Field) IsInt64() bool {
	return f.Type == String && (f.Format == "int64" || f.Format == "uint64")
}

var loaders = func() map[string]func() (*API, error) {
	byID := map[string]func() (*API, error){}
	files, _ := tables.ReadDir("tables") // embedded, so it is there
	for _, file := range files {
		id := strings.Replace(strings.TrimSuffix(file.Name(), ".json"), ".", "/", 1)
		byID[id] = sync.OnceValues(func() (*API, error) {
			data, err := tables.ReadFile("tables/" + file.Name())
			if err != nil {
				return nil, err
			}
			api := new(API)
			return api, json.Unmarshal(data, api)
		})
	}
	return byID
}()

// Load returns the API with the given ID, parsing its table on first use.
func Load(id string) (*API, error) {
	load, ok := loaders[id]
	if !ok {
		return nil, fmt.Errorf("no table for API %q: add it to internal/apis/sources.txt and run go generate", id)
	}
	return load()
}
