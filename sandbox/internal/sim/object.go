package sim

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Object is a JSON object. Its methods take dotted paths, and read a missing
// value as zero. Numbers are float64, and 64-bit integers are strings.
type Object map[string]any

// asObject returns v as an Object that shares its storage, or nil.
func asObject(v any) Object {
	switch v := v.(type) {
	case Object:
		return v
	case map[string]any:
		return v
	}
	return nil
}

// Get returns the value at path, or nil.
func (o Object) Get(path string) any {
	for {
		head, rest, nested := strings.Cut(path, ".")
		if !nested {
			return o[head]
		}
		o, path = asObject(o[head]), rest
	}
}

// Has reports whether there is a value at path.
func (o Object) Has(path string) bool { return o.Get(path) != nil }

// Str returns the string at path.
func (o Object) Str(path string) string {
	s, _ := o.Get(path).(string)
	return s
}

// Bool returns the boolean at path.
func (o Object) Bool(path string) bool { return o.Get(path) == true }

// Int returns the integer at path, whether it travels as a number or a string.
func (o Object) Int(path string) int64 {
	n, _ := strconv.ParseInt(text(o.Get(path)), 10, 64)
	return n
}

// Obj returns the object at path. Changes to it show in o.
func (o Object) Obj(path string) Object { return asObject(o.Get(path)) }

// List returns the list at path.
func (o Object) List(path string) []any {
	list, _ := o.Get(path).([]any)
	return list
}

// Objects returns the list of objects at path. Changes to them show in o.
func (o Object) Objects(path string) []Object {
	var objects []Object
	for _, item := range o.List(path) {
		objects = append(objects, asObject(item))
	}
	return objects
}

// Strings returns the list of strings at path.
func (o Object) Strings(path string) []string {
	var texts []string
	for _, item := range o.List(path) {
		texts = append(texts, text(item))
	}
	return texts
}

// Set stores a copy of v at path, making the objects above it. Nil deletes.
func (o Object) Set(path string, v any) {
	head, rest, nested := strings.Cut(path, ".")
	v = clone(v)
	switch child := asObject(o[head]); {
	case !nested && v == nil:
		delete(o, head)
	case !nested:
		o[head] = v
	case child != nil:
		child.Set(rest, v)
	case v != nil:
		o[head] = Object{}
		o.Obj(head).Set(rest, v)
	}
}

// Delete removes the value at path.
func (o Object) Delete(path string) { o.Set(path, nil) }

// Default sets path to v unless it has a value. A step that ends in "?", as in
// "nats?.minPortsPerVm", is followed only if present, into every item of a list.
func (o Object) Default(path string, v any) {
	if optional, rest, ok := strings.Cut(path, "?."); ok {
		for _, child := range objectsIn(o.Get(optional)) {
			child.Default(rest, v)
		}
	} else if !o.Has(path) {
		o.Set(path, v)
	}
}

// Rewrite replaces every value at path with what f returns. The path may run
// through lists, and a list at its end is rewritten item by item.
func (o Object) Rewrite(path string, f func(any) any) {
	head, rest, nested := strings.Cut(path, ".")
	switch list, isList := o[head].([]any); {
	case nested:
		for _, child := range objectsIn(o[head]) {
			child.Rewrite(rest, f)
		}
	case isList:
		for i, item := range list {
			list[i] = f(item)
		}
	case o[head] != nil:
		o.Set(head, f(o[head]))
	}
}

// Clone returns a deep copy, which is never nil.
func (o Object) Clone() Object {
	copied := make(Object, len(o))
	for name, v := range o {
		copied[name] = clone(v)
	}
	return copied
}

// Merge applies a JSON merge patch: objects are merged, and null removes.
func (o Object) Merge(patch Object) {
	for name, v := range patch {
		switch nested := asObject(v); {
		case v == nil:
			delete(o, name)
		case nested == nil:
			o[name] = clone(v)
		default:
			if asObject(o[name]) == nil {
				o[name] = Object{}
			}
			asObject(o[name]).Merge(nested)
		}
	}
}

// Equal reports whether two values are the same JSON.
func Equal(a, b any) bool { return reflect.DeepEqual(clone(a), clone(b)) }

// clone copies v, and brings the Go types that services write to those of JSON.
func clone(v any) any {
	switch v := v.(type) {
	case Object, map[string]any:
		if asObject(v) == nil {
			return nil
		}
		return asObject(v).Clone()
	case []any:
		return cloneList(v)
	case []string:
		return cloneList(v)
	case []Object:
		return cloneList(v)
	case int:
		return float64(v)
	case int64:
		return float64(v)
	}
	return v
}

func cloneList[T any](list []T) []any {
	copied := make([]any, len(list))
	for i, item := range list {
		copied[i] = clone(item)
	}
	return copied
}

// objectsIn returns v if it is an object, or the objects of a list.
func objectsIn(v any) []Object {
	list, isList := v.([]any)
	if !isList {
		list = []any{v}
	}
	var objects []Object
	for _, item := range list {
		if o := asObject(item); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

func text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(v)
}
