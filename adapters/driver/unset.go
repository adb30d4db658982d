package driver

import "strings"

// Unset takes a dotted path out of Want, so that the field is not managed. A block
// that this leaves empty goes too, since it would ask for a clearing.
func (r *Resource) Unset(path string) { unsetAt(r.Want, strings.Split(path, ".")) }

func unsetAt(doc JSON, path []string) {
	if len(path) > 1 {
		block, _ := doc[path[0]].(JSON)
		if _, has := block[path[1]]; !has {
			return
		}
		if unsetAt(block, path[1:]); len(block) > 0 {
			return
		}
	}
	delete(doc, path[0])
}
