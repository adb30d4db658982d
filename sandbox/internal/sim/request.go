package sim

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// systemParameters are accepted by every method.
var systemParameters = []string{"alt", "$alt", "prettyPrint", "$prettyPrint", "fields", "$fields", "quotaUser", "$.xgafv"}

// checkRequest holds the query and the body against the tables, and sets c.Body.
func (c *Call) checkRequest(body []byte) error {
	r := c.route
	check := checker{api: r.api, proto: dialectOf(c.Service) == protoDialect, beta: c.beta}
	for name, values := range c.Query {
		f := r.Query[name]
		if f == nil && name == "updateMask" {
			f = r.api.Schemas[r.Request][name]
		}
		if f == nil && !slices.Contains(systemParameters, name) {
			return Invalid("Unknown query parameter %q.", name)
		}
		for _, value := range values {
			if err := check.parameter(name, f, value); err != nil {
				return err
			}
		}
	}
	for name, f := range r.Query {
		if f.Required && c.Query.Get(name) == "" {
			return Invalid("Required parameter: %s", name).Because("required")
		}
	}
	c.Body = Object{}
	if len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(&c.Body); err != nil || c.Body == nil || decoder.More() {
		return Invalid("Invalid JSON payload received: the body is not one JSON object.").Because("parseError")
	}
	// Google's generated clients repeat in the body the field that the path
	// carries. It is part of the message, though Discovery leaves it out.
	for _, field := range []string{"parent", "name", "resource"} {
		if check.proto && strings.HasSuffix(r.Request, "Request") && r.api.Schemas[r.Request][field] == nil &&
			scopeIn(c.Body.Str(field)) != "" {
			delete(c.Body, field)
		}
	}
	checked, err := check.value("", &apis.Field{Type: apis.Message, Ref: r.Request}, c.Body)
	c.Body = asObject(checked)
	return err
}

// checker validates values against an API's schemas.
type checker struct {
	api   *apis.API
	proto bool
	beta  bool
}

func (k checker) parameter(name string, f *apis.Field, value string) error {
	if f == nil {
		return nil
	}
	var v any = value
	if b, err := strconv.ParseBool(value); err == nil && f.Type == apis.Boolean {
		v = b
	}
	_, err := k.value(name, f, v)
	return err
}

// value returns v in its normal form. Nulls are kept, for merge patches.
func (k checker) value(path string, f *apis.Field, v any) (any, error) {
	if v == nil {
		return nil, nil
	}
	object := asObject(v)
	list, isList := v.([]any)
	switch {
	case f.Type == apis.Any:
		return v, nil
	case f.Type == apis.Array && isList:
		for i, item := range list {
			checked, err := k.value(fmt.Sprintf("%s[%d]", path, i), f.Items, item)
			if err != nil {
				return nil, err
			}
			if checked == nil && f.Items.Type != apis.Any {
				return nil, Invalid("Invalid value at '%s[%d]': null is not allowed in a list.", path, i)
			}
			list[i] = checked
		}
		return list, nil
	case (f.Type == apis.Map || f.Type == apis.Message) && object != nil:
		return k.members(path, f, object)
	}
	if normal, ok := k.scalar(f, v); ok {
		return normal, nil
	}
	want := strings.TrimSpace(string(f.Type) + " " + f.Format)
	if f.Enum != nil {
		want = "one of " + strings.Join(f.Enum, ", ")
	}
	return nil, Invalid("Invalid value at '%s' (%s): %v", path, want, v)
}

func (k checker) members(path string, f *apis.Field, object Object) (any, error) {
	checked := make(Object, len(object))
	for name, v := range object {
		member := f.Items
		if f.Type == apis.Message {
			schema := k.api.Schemas[f.Ref]
			if k.proto && schema[name] == nil && schema[camelCase(name)] != nil {
				name = camelCase(name)
			}
			if member = schema[name]; member == nil || member.Beta && !k.beta {
				return nil, Invalid("Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", name, path)
			}
		}
		var err error
		if checked[name], err = k.value(join(path, name), member, v); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func (k checker) scalar(f *apis.Field, v any) (any, bool) {
	s, isString := v.(string)
	switch {
	case f.Type == apis.Boolean:
		_, ok := v.(bool)
		return v, ok
	case f.IsInt64():
		if n, err := strconv.ParseUint(text(v), 10, 64); err == nil {
			return strconv.FormatUint(n, 10), f.Format == "uint64" || n <= math.MaxInt64
		}
		n, err := strconv.ParseInt(text(v), 10, 64)
		return strconv.FormatInt(n, 10), err == nil && f.Format == "int64"
	case f.Type == apis.Number:
		n, err := strconv.ParseFloat(text(v), 64)
		return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
	case f.Type == apis.Integer:
		n, err := strconv.ParseFloat(text(v), 64)
		low, high := float64(math.MinInt32), float64(math.MaxInt32)
		if f.Format == "uint32" {
			low, high = 0, math.MaxUint32
		}
		return n, err == nil && n == math.Trunc(n) && low <= n && n <= high
	case f.Type != apis.String:
		return nil, false
	case f.Enum != nil:
		// The tables hold no enum numbers, so a number is taken as a position.
		if i, err := strconv.Atoi(text(v)); err == nil && k.proto && 0 <= i && i < len(f.Enum) {
			return f.Enum[i], true
		}
		return s, slices.Contains(f.Enum, s)
	case !isString:
		return nil, false
	}
	return normalString(f.Format, s)
}

var durationPattern = regexp.MustCompile(`^(-?)0*(\d+)(?:\.(\d{1,9}))?s$`)

func normalString(format, s string) (string, bool) {
	switch format {
	case "google-duration":
		parts := durationPattern.FindStringSubmatch(s)
		if parts == nil {
			return "", false
		}
		// Protobuf prints 0, 3, 6 or 9 decimals.
		decimals := (parts[3] + "000000000")[:9]
		for strings.HasSuffix(decimals, "000") {
			decimals = strings.TrimSuffix(decimals, "000")
		}
		return strings.TrimSuffix(parts[1]+parts[2]+"."+decimals, ".") + "s", true
	case "google-datetime":
		t, err := time.Parse(time.RFC3339Nano, s)
		return t.UTC().Format(time.RFC3339Nano), err == nil
	case "byte":
		_, err := DecodeBytes(s)
		return s, err == nil
	}
	return s, true
}

var urlSafeToStandard = strings.NewReplacer("-", "+", "_", "/", "=", "")

// DecodeBytes decodes a field of bytes, in any of the forms of base64.
func DecodeBytes(s string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(urlSafeToStandard.Replace(s))
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = upperFirst(words[i])
	}
	return strings.Join(words, "")
}

func upperFirst(s string) string { return strings.ToUpper(s[:min(1, len(s))]) + s[min(1, len(s)):] }

func lowerFirst(s string) string { return strings.ToLower(s[:min(1, len(s))]) + s[min(1, len(s)):] }
