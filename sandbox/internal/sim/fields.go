package sim

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// strip removes, at any depth of data, the fields that unwanted picks. It
// looks at a field's members before the field.
func (col *Collection) strip(data Object, unwanted func(path string, f *apis.Field, v any) bool) {
	var walk func(path string, f *apis.Field, v any)
	walk = func(path string, f *apis.Field, v any) {
		switch f.Type {
		case apis.Array:
			list, _ := v.([]any)
			for _, item := range list {
				walk(path, f.Items, item)
			}
		case apis.Map:
			for _, item := range asObject(v) {
				walk(path, f.Items, item)
			}
		case apis.Message:
			object, schema := asObject(v), col.api.Schemas[f.Ref]
			for name, member := range object {
				if field := schema[name]; field != nil {
					at := join(path, name)
					if walk(at, field, member); unwanted(at, field, member) {
						delete(object, name)
					}
				}
			}
		}
	}
	walk("", col.message(), data)
}

func (col *Collection) isOutput(path string, f *apis.Field) bool {
	return (f.OutputOnly || slices.Contains(col.Output, path)) && !slices.Contains(col.Writable, path)
}

func (col *Collection) isImmutable(path string, f *apis.Field) bool {
	return (f.Immutable || slices.Contains(col.Immutable, path)) && !slices.Contains(col.Writable, path)
}

// input returns a copy of data without what a caller cannot set.
func (col *Collection) input(data Object) Object {
	data = data.Clone()
	col.strip(data, func(path string, f *apis.Field, _ any) bool { return col.isOutput(path, f) })
	return data
}

// output returns a copy of data without what a caller cannot read.
func (col *Collection) output(data Object) Object {
	data = data.Clone()
	col.strip(data, func(path string, f *apis.Field, _ any) bool {
		return f.InputOnly || slices.Contains(col.InputOnly, path)
	})
	return data
}

// prune removes what the API would not keep: nulls, empty lists and maps, and
// in a proto API, zeros.
func (col *Collection) prune(data Object) {
	col.strip(data, func(path string, f *apis.Field, v any) bool {
		switch f.Type {
		case apis.Array:
			list, _ := v.([]any)
			return len(list) == 0
		case apis.Map:
			entries := asObject(v)
			for name, entry := range entries {
				if entry == nil {
					delete(entries, name)
				}
			}
			return len(entries) == 0
		}
		return v == nil || col.dialect == protoDialect && isZero(f, v) && !slices.Contains(col.KeepZero, path)
	})
}

func isZero(f *apis.Field, v any) bool {
	switch v := v.(type) {
	case bool:
		return !v
	case float64:
		return v == 0
	case string:
		return v == "" || v == "0" && f.IsInt64() || len(f.Enum) > 0 && v == f.Enum[0] && strings.HasSuffix(v, "UNSPECIFIED")
	}
	return false
}

// compare visits the fields of the messages that both old and next have.
func (col *Collection) compare(old, next Object, visit func(path string, f *apis.Field)) {
	var walk func(path, schema string, old, next Object)
	walk = func(path, schema string, old, next Object) {
		for name, f := range col.api.Schemas[schema] {
			if old[name] == nil && next[name] == nil {
				continue
			}
			visit(join(path, name), f)
			if a, b := asObject(old[name]), asObject(next[name]); f.Type == apis.Message && a != nil && b != nil {
				walk(join(path, name), f.Ref, a, b)
			}
		}
	}
	walk("", col.schema, old, next)
}

// carryOver gives next the output-only values of old, and the immutable ones
// that it does not mention.
func (col *Collection) carryOver(old, next Object) {
	col.compare(old, next, func(path string, f *apis.Field) {
		if !next.Has(path) && (col.isOutput(path, f) || col.isImmutable(path, f)) {
			next.Set(path, old.Get(path))
		}
	})
}

func (col *Collection) checkImmutable(old, next Object) error {
	paths := slices.Clone(col.Immutable)
	col.compare(old, next, func(path string, f *apis.Field) {
		if col.isImmutable(path, f) && !col.isOutput(path, f) {
			paths = append(paths, path)
		}
	})
	slices.Sort(paths)
	for _, path := range paths {
		a, b := old.Get(path), next.Get(path)
		if bothZero := isBlank(a) && isBlank(b); !bothZero && !Equal(a, b) {
			return Invalid("Invalid value for field '%s': it is immutable, and cannot be changed.", path)
		}
	}
	return nil
}

func isBlank(v any) bool { return v == nil || isZero(&apis.Field{}, v) }

// applyMask copies the masked fields of patch to data, each one whole.
func (col *Collection) applyMask(data, patch Object, mask string) error {
	for given := range strings.SplitSeq(mask, ",") {
		path, f := "", col.message()
		var output bool
		steps := strings.Split(strings.TrimSpace(given), ".")
		for i, step := range steps {
			if f.Type == apis.Map && i == len(steps)-1 {
				path = join(path, step)
				break
			}
			schema := col.api.Schemas[f.Ref]
			if schema[step] == nil {
				step = camelCase(step)
			}
			if path, f = join(path, step), schema[step]; f == nil {
				return Invalid("Invalid update mask: %q is not a field of %s.", given, col.schema)
			}
			if output = output || col.isOutput(path, f); !output && (col.isImmutable(path, f) || path == "name") {
				return Invalid("Invalid update mask: the field %q is immutable.", given)
			}
		}
		if !output {
			data.Set(path, patch.Get(path))
		}
	}
	return nil
}
