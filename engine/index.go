package engine

import (
	"maps"
	"slices"
)

// put sets a map entry, making the map if need be.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// index finds objects by something that they have, and knows what each has, so
// that an update is one call. The zero value is empty.
type index[T comparable] struct {
	holders map[T]map[Key]struct{}
	held    map[Key][]T
}

// set replaces what the object is found by.
func (x *index[T]) set(key Key, values ...T) {
	if slices.Equal(x.held[key], values) {
		return
	}
	for _, value := range x.held[key] {
		if delete(x.holders[value], key); len(x.holders[value]) == 0 {
			delete(x.holders, value)
		}
	}
	delete(x.held, key)
	for _, value := range values {
		if x.holders[value] == nil {
			put(&x.holders, value, map[Key]struct{}{})
		}
		x.holders[value][key] = struct{}{}
		put(&x.held, key, values)
	}
}

func (x *index[T]) find(value T) []Key { return slices.Collect(maps.Keys(x.holders[value])) }

func (x *index[T]) of(key Key) []T { return x.held[key] }
