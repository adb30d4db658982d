package bigquery

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// kmsKey may come back with the version that is in use.
var kmsKey = driver.Field{To: "kmsKeyName", Ref: "KMSCryptoKey", Same: func(want, live string) bool {
	return strings.HasPrefix(live, want+"/cryptoKeyVersions/")
}}

// zeroIsNever is for a time or a lifetime, which only a null removes.
var zeroIsNever = &driver.Conversion{
	Encode: func(value any) (any, error) {
		if text := fmt.Sprint(value); text != "0" {
			return text, nil
		}
		return nil, nil
	},
}

// embedded is a message that the manifest holds as JSON text.
var embedded = driver.Field{Type: driver.String, Convert: &driver.Conversion{
	Encode: func(value any) (any, error) {
		if value == "" {
			return nil, nil
		}
		return parse[driver.JSON](value, "a JSON object")
	},
	Decode: format,
}}

func parse[T any](value any, what string) (parsed T, err error) {
	text, _ := value.(string)
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		return parsed, fmt.Errorf("must be %s: %w", what, err)
	}
	return parsed, nil
}

func format(value any) any {
	text, _ := json.Marshal(value) // it was JSON before
	return string(text)
}

// copyField makes a field of one object what it is in another, if that is absent too.
func copyField(to, from driver.JSON, field string) {
	if value, has := from[field]; has {
		to[field] = value
	} else {
		delete(to, field)
	}
}

var connectionName = regexp.MustCompile(`^projects/([^/]+)/locations/([^/]+)/connections/([^/]+)$|^(.+)\.([^.]+)[.;]([^.]+)$`)

// sameConnection compares "projects/p/locations/l/connections/c" and "p.l.c". The
// answer may have the project's number, which says nothing against its id.
func sameConnection(a, b string) bool {
	parts := func(name string) []string {
		return slices.DeleteFunc(connectionName.FindStringSubmatch(name), func(part string) bool { return part == "" })
	}
	isNumber := func(project string) bool { return strings.Trim(project, "0123456789") == "" }
	x, y := parts(a), parts(b)
	return len(x) == 4 && len(y) == 4 && (x[1] == y[1] || isNumber(x[1]) != isNumber(y[1])) && strings.EqualFold(x[2], y[2]) && x[3] == y[3]
}
