package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	_ "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb" // registers its descriptors
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// protoServices names the gRPC service of each API that has no Discovery document.
var protoServices = map[string]protoreflect.FullName{
	"gkemulticloud/v1": "google.cloud.gkemulticloud.v1.AttachedClusters",
}

// wellKnown holds the messages that have a JSON form of their own.
var wellKnown = map[protoreflect.FullName]apis.Field{
	"google.protobuf.Timestamp": {Type: apis.String, Format: "google-datetime"},
	"google.protobuf.Duration":  {Type: apis.String, Format: "google-duration"},
	"google.protobuf.FieldMask": {Type: apis.String, Format: "google-fieldmask"},
	"google.protobuf.Any":       {Type: apis.Map, Items: &apis.Field{Type: apis.Any}},
}

var scalars = map[protoreflect.Kind]apis.Field{
	protoreflect.BoolKind:   {Type: apis.Boolean},
	protoreflect.StringKind: {Type: apis.String},
	protoreflect.BytesKind:  {Type: apis.String, Format: "byte"},
	protoreflect.Int32Kind:  {Type: apis.Integer, Format: "int32"},
	protoreflect.Int64Kind:  {Type: apis.String, Format: "int64"},
	protoreflect.FloatKind:  {Type: apis.Number, Format: "float"},
	protoreflect.DoubleKind: {Type: apis.Number, Format: "double"},
}

var (
	// binding matches a path's variable, as in "{name=projects/*/locations/*}".
	binding  = regexp.MustCompile(`\{([\w.]+)=([^}]+)\}`)
	wildcard = regexp.MustCompile(`(\w+)/\*`)
	// standardVerbs are the names that Discovery gives to the standard methods.
	standardVerbs = map[string]string{"Create": "create", "Get": "get", "List": "list", "Update": "patch", "Delete": "delete"}
	firstWord     = regexp.MustCompile(`^[A-Z][a-z]*`)
)

// fromProto makes from a service's descriptors the table that its Discovery
// document would give.
func fromProto(id string, collections []string) (*apis.API, error) {
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoServices[id])
	if err != nil {
		return nil, err
	}
	service := found.(protoreflect.ServiceDescriptor)
	c := protoConverter{api: &apis.API{
		ID: id, Host: proto.GetExtension(service.Options(), annotations.E_DefaultHost).(string),
		Methods: map[string]*apis.Method{}, Schemas: map[string]apis.Schema{},
	}}
	for _, collection := range collections {
		before := len(c.api.Methods)
		for i := range service.Methods().Len() {
			c.method(collection, service.Methods().Get(i))
		}
		// Operations are a mixin, whose routes are not in the descriptors.
		if strings.HasSuffix(collection, ".operations") {
			_, version, _ := strings.Cut(id, "/")
			route := version + "/" + flatPath(strings.ReplaceAll(collection+".", ".", "/*/"))
			c.api.Methods[collection+".get"] = &apis.Method{HTTP: "GET", Path: strings.TrimSuffix(route, "/"), Response: "Operation"}
		}
		if len(c.api.Methods) == before {
			return nil, fmt.Errorf("no collection %q", collection)
		}
	}
	return c.api, c.err
}

func flatPath(pattern string) string { return wildcard.ReplaceAllString(pattern, "$1/{${1}Id}") }

type protoConverter struct {
	api *apis.API
	err error
}

func routeOf(rule *annotations.HttpRule) (verb, path string) {
	for verb, path := range map[string]string{"GET": rule.GetGet(), "POST": rule.GetPost(), "PATCH": rule.GetPatch(), "PUT": rule.GetPut(), "DELETE": rule.GetDelete()} {
		if path != "" {
			return verb, strings.TrimPrefix(path, "/")
		}
	}
	return "", ""
}

// method adds m to the table, if its route is in the collection.
func (c *protoConverter) method(collection string, m protoreflect.MethodDescriptor) {
	rule := proto.GetExtension(m.Options(), annotations.E_Http).(*annotations.HttpRule)
	verb, route := routeOf(rule)
	bound := binding.FindStringSubmatch(route)
	if bound == nil {
		return
	}
	route = binding.ReplaceAllString(route, "$2")
	path, name, isCustom := strings.Cut(route, ":")
	if !isCustom {
		name = standardVerbs[firstWord.FindString(string(m.Name()))]
	}
	literals := slices.DeleteFunc(strings.Split(path, "/")[1:], func(segment string) bool { return segment == "*" })
	if strings.Join(literals, ".") != collection {
		return
	}

	converted := &apis.Method{HTTP: verb, Path: flatPath(route), Query: map[string]*apis.Field{}, Response: c.schema(m.Output())}
	c.api.Methods[collection+"."+name] = converted
	if rule.GetBody() == "*" {
		converted.Request = c.schema(m.Input())
		return
	}
	for i := range m.Input().Fields().Len() {
		switch f := m.Input().Fields().Get(i); string(f.Name()) {
		case rule.GetBody():
			converted.Request = c.schema(f.Message())
		case bound[1]:
		default:
			converted.Query[f.JSONName()] = c.field(f)
			converted.Query[f.JSONName()].Required = behaves(f, annotations.FieldBehavior_REQUIRED)
		}
	}
}

func (c *protoConverter) schema(m protoreflect.MessageDescriptor) (name string) {
	name = strings.TrimPrefix(string(m.FullName()), string(m.ParentFile().Package())+".")
	if _, seen := c.api.Schemas[name]; !seen {
		schema := apis.Schema{}
		c.api.Schemas[name] = schema
		for i := range m.Fields().Len() {
			schema[m.Fields().Get(i).JSONName()] = c.field(m.Fields().Get(i))
		}
	}
	return name
}

func behaves(f protoreflect.FieldDescriptor, behavior annotations.FieldBehavior) bool {
	return slices.Contains(proto.GetExtension(f.Options(), annotations.E_FieldBehavior).([]annotations.FieldBehavior), behavior)
}

func (c *protoConverter) field(f protoreflect.FieldDescriptor) *apis.Field {
	var converted apis.Field
	switch {
	case f.IsMap():
		converted = apis.Field{Type: apis.Map, Items: new(c.value(f.MapValue()))}
	case f.IsList():
		converted = apis.Field{Type: apis.Array, Items: new(c.value(f))}
	default:
		converted = c.value(f)
	}
	converted.OutputOnly = behaves(f, annotations.FieldBehavior_OUTPUT_ONLY)
	converted.InputOnly = behaves(f, annotations.FieldBehavior_INPUT_ONLY)
	converted.Immutable = behaves(f, annotations.FieldBehavior_IMMUTABLE)
	return &converted
}

// value is the type of one value of f, whether or not f repeats.
func (c *protoConverter) value(f protoreflect.FieldDescriptor) apis.Field {
	if m := f.Message(); m != nil {
		if known, ok := wellKnown[m.FullName()]; ok {
			return known
		}
		return apis.Field{Type: apis.Message, Ref: c.schema(m)}
	}
	if f.Enum() != nil {
		enum := apis.Field{Type: apis.String}
		for i := range f.Enum().Values().Len() {
			enum.Enum = append(enum.Enum, string(f.Enum().Values().Get(i).Name()))
		}
		return enum
	}
	scalar, known := scalars[f.Kind()]
	if !known {
		c.err = fmt.Errorf("%s: no JSON type is known for %s", f.FullName(), f.Kind())
	}
	return scalar
}
