package driver

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Get returns the value at a dotted path, or nil.
func Get(doc JSON, path string) any { return getAt(doc, strings.Split(path, ".")) }

// Text returns the scalar at a dotted path as a string, or "".
func Text(doc JSON, path string) string { return text(Get(doc, path)) }

// Block returns the object at a dotted path, or nil.
func Block(doc JSON, path string) JSON {
	block, _ := Get(doc, path).(JSON)
	return block
}

// Elements returns the list at a dotted path, or nil.
func Elements(doc JSON, path string) []any {
	list, _ := Get(doc, path).([]any)
	return list
}

// AsList returns objects as the list that a document holds.
func AsList(items []JSON) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Items returns the objects in the list at a dotted path.
func Items(doc JSON, path string) []JSON {
	list, _ := Get(doc, path).([]any)
	items := make([]JSON, 0, len(list))
	for _, item := range list {
		if object, ok := item.(JSON); ok {
			items = append(items, object)
		}
	}
	return items
}

// Put sets the value at a dotted path, making the objects on the way.
func Put(doc JSON, path string, value any) { putAt(doc, strings.Split(path, "."), value) }

// PutDefault is Put where the path has no value yet, and there is one to give it.
func PutDefault(doc JSON, path string, value any) {
	if value != nil && Get(doc, path) == nil {
		Put(doc, path, value)
	}
}

func getAt(value any, path []string) any {
	for _, step := range path {
		object, _ := value.(JSON)
		value = object[step]
	}
	return value
}

func putAt(doc JSON, path []string, value any) {
	for _, step := range path[:len(path)-1] {
		next, ok := doc[step].(JSON)
		if !ok {
			next = JSON{}
			doc[step] = next
		}
		doc = next
	}
	doc[path[len(path)-1]] = value
}

// mergeInto lays one object over another, block by block.
func mergeInto(base, over JSON) {
	for name, value := range over {
		inner, isObject := value.(JSON)
		if existing, both := base[name].(JSON); isObject && both {
			mergeInto(existing, inner)
		} else {
			base[name] = value
		}
	}
}

// transform copies a value, passing each scalar through change.
func transform(value any, change func(any) any) any {
	switch value := value.(type) {
	case JSON:
		if value == nil {
			return value
		}
		copied := make(JSON, len(value))
		for name, member := range value {
			copied[name] = transform(member, change)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = transform(item, change)
		}
		return copied
	}
	return change(value)
}

func clone(doc JSON) JSON { return transform(doc, func(scalar any) any { return scalar }).(JSON) }

func text(value any) string {
	switch value := value.(type) {
	case nil, JSON, []any:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// secret stands in Want for a sensitive value. Hashing or printing it gives the
// version, so the value can leave only in a request.
type secret struct{ value, version string }

func (s *secret) String() string               { return "(secret, " + s.version + ")" }
func (s *secret) MarshalJSON() ([]byte, error) { return json.Marshal(s.String()) }

func reveal(scalar any) any {
	if s, ok := scalar.(*secret); ok {
		return s.value
	}
	return scalar
}
