package driver

import "maps"

// Repeating returns the fields together with those of a block that recurs,
// declared beneath each of the paths.
func (f Fields) Repeating(block Fields, paths ...string) Fields {
	all := Fields{}
	for _, path := range paths {
		for name, field := range block {
			all[path+"."+name] = field
		}
	}
	maps.Copy(all, f)
	return all
}
