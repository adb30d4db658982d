package engine

import "strings"

// Name is a cloud resource's full name, in the style of Cloud Asset:
// "//pubsub.googleapis.com/projects/p/topics/t".
type Name string

// Policy names the IAM policy of the resource, which changes apart from it.
func (n Name) Policy() Name { return n + "#policy" }

// AnyProject is the name with "-" for its project. Hints carry this spelling
// too, so a resource answers to it where its id alone is unique, or where its
// project's number is unknown.
func (n Name) AnyProject() Name {
	before, after, found := strings.Cut(string(n), "/projects/")
	if !found {
		return n
	}
	end := strings.IndexAny(after, "/#")
	if end < 0 {
		end = len(after)
	}
	return Name(before + "/projects/-" + after[end:])
}
