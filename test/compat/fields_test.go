//go:build compat

package compat

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/life"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

// TestEverySpecFieldChangesARequest looks, for each field of upstream's spec, for
// two manifests that differ only there and make different calls. Whether the
// cloud accepts them is not the question.
func TestEverySpecFieldChangesARequest(t *testing.T) {
	all, err := life.Load("../..")
	require.NoError(t, err)
	manual, err := os.ReadFile("../../docs/kinds.md")
	require.NoError(t, err)

	for _, kind := range kindNames() {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			upstream, ours := definitions(t, kind)
			cases := slices.DeleteFunc(slices.Clone(all), func(c life.Case) bool { return c.Kind != kind })
			spec := cmp.Or(upstream.stored().Schema.OpenAPIV3Schema.Properties["spec"], new(schema))
			for _, f := range leaves(field{{theirs: spec, ours: ours.stored().Schema.OpenAPIV3Schema.Properties["spec"]}}) {
				if exempt := f.exemption(); exempt != "" {
					require.Contains(t, string(manual), fmt.Sprintf("| %s | `%s` |", kind, exempt), "docs/kinds.md must give the reason")
				} else if said := probe(t, f, cases); said != "" {
					t.Errorf("%s changed no request: %s", f, said)
				}
			}
		})
	}
}

// field is the way from the spec down to a field.
type field []step

type step struct {
	name         string // empty for the spec, and for an element
	theirs, ours *schema
}

func (f field) String() string {
	path := "spec"
	for _, s := range f {
		if s.name != "" {
			path += "." + s.name
		}
	}
	return path
}

// exemption is the field, or block around it, that our CRD says has no effect.
func (f field) exemption() string {
	for i, s := range f {
		if strings.Contains(s.ours.Description, "Has no effect: ") || strings.Contains(s.ours.Description, "Not supported: ") {
			return f[:i+1].String()
		}
	}
	return ""
}

func (s *schema) isReference() bool {
	return s.Properties["name"] != nil && (s.Properties["external"] != nil || s.Properties["namespace"] != nil)
}

func (s *schema) isSecret() bool { return s.Properties["valueFrom"] != nil && len(s.Properties) <= 2 }

func leaves(f field) (found []field) {
	last := f[len(f)-1]
	descend := func(name string, theirs, ours *schema) {
		found = append(found, leaves(append(slices.Clip(f), step{name, theirs, cmp.Or(ours, new(schema))}))...)
	}
	switch element := cmp.Or(last.theirs.Items, last.theirs.Entries); {
	case element != nil:
		descend("", element, cmp.Or(last.ours.Items, last.ours.Entries))
	case len(f) > 1 && (len(last.theirs.Properties) == 0 || last.theirs.isReference() || last.theirs.isSecret()):
		return []field{f}
	default:
		for _, name := range slices.Sorted(maps.Keys(last.theirs.Properties)) {
			descend(name, last.theirs.Properties[name], last.ours.Properties[name])
		}
	}
	return found
}

var choices = regexp.MustCompile(`One of (.*?)\.( |$)`)

// madeUp returns the i-th of two values for a field.
func madeUp(s step, i int) any {
	switch theirs := s.theirs; {
	case choices.MatchString(s.ours.Description) && theirs.Type == "string":
		words := strings.Split(choices.FindStringSubmatch(s.ours.Description)[1], ", ")
		return words[len(words)-1-i%len(words)]
	case len(theirs.Enum) > i:
		return theirs.Enum[i]
	case theirs.isReference():
		return engine.JSON{"external": fmt.Sprint("other-", i)}
	case theirs.isSecret():
		return engine.JSON{"value": fmt.Sprint("other-", i)}
	case theirs.Items != nil:
		return []any{madeUp(step{"", theirs.Items, cmp.Or(s.ours.Items, s.ours)}, i)}
	case theirs.Entries != nil:
		return engine.JSON{"key": madeUp(step{"", theirs.Entries, cmp.Or(s.ours.Entries, s.ours)}, i)}
	case theirs.Type == "boolean":
		return i == 0
	case theirs.Type == "integer" || theirs.Type == "number":
		return i + 1
	case theirs.Type == "string":
		return fmt.Sprint(i + 1)
	}
	block := engine.JSON{}
	for _, name := range s.theirs.Required {
		block[name] = madeUp(step{name, s.theirs.Properties[name], cmp.Or(s.ours.Properties[name], new(schema))}, 0)
	}
	return block
}

// set returns a copy of the value with the field set, or for nil removed. Blocks
// on the way that are missing are made with their required fields.
func (f field) set(in, value any) any {
	if len(f) == 1 {
		return value
	}
	if in == nil {
		in = madeUp(f[0], 0)
	}
	if items, isList := in.([]any); isList {
		items = append(slices.Clone(items), nil)[:max(1, len(items))]
		items[0] = f[1:].set(items[0], value)
		return slices.DeleteFunc(items, func(item any) bool { return item == nil })
	}
	block := maps.Clone(in.(engine.JSON))
	name := f[1].name
	if name == "" {
		name = append(slices.Sorted(maps.Keys(block)), "key")[0]
	}
	if block[name] = f[1:].set(block[name], value); block[name] == nil {
		delete(block, name)
	}
	return block
}

// isIn reports whether the value has the field where set would put it.
func (f field) isIn(value any) bool {
	if items, _ := value.([]any); len(items) > 0 && len(f) > 1 {
		return f[1:].isIn(items[0])
	}
	if block, _ := value.(engine.JSON); len(block) > 0 && len(f) > 1 {
		return f[1:].isIn(block[cmp.Or(f[1].name, slices.Sorted(maps.Keys(block))[0])])
	}
	return len(f) == 1 && value != nil
}

// probe returns what went wrong, or "" once two values have made different calls.
func probe(t *testing.T, f field, cases []life.Case) (said string) {
	last := f[len(f)-1]
	for _, c := range cases {
		bases := []engine.JSON{c.Minimal, c.Full, life.Patched(c.Full, c.Edit)}
		if len(f) > 2 { // and without its siblings, which may exclude it
			alone := maps.Clone(c.Full)
			alone["spec"] = f[:len(f)-1].set(c.Full["spec"], nil)
			bases = append(bases, alone)
		}
		for _, base := range bases {
			with := func(value any) engine.JSON {
				manifest := maps.Clone(base)
				manifest["spec"] = f.set(base["spec"], value)
				return manifest
			}
			manifests := []engine.JSON{with(madeUp(last, 0)), with(madeUp(last, 1)), with(nil)}
			if other := c.Alternatives[f.String()]; other != nil {
				manifests = append(manifests, with(other))
			}
			if f.isIn(base["spec"]) {
				manifests = append(manifests, base)
			}

			var first string
			for _, manifest := range manifests {
				calls, message := transcript(t, c, manifest)
				if calls == "" {
					said = message
				} else if first = cmp.Or(first, calls); calls != first {
					return ""
				}
			}
		}
	}
	return cmp.Or(said, "every value made the same calls")
}

const settleTime = time.Second

var volatile = regexp.MustCompile(`requestId=[\w-]+|operation-[\w-]+|\d{4}-\d\d-\d\dT[\d:.]+Z`)

// transcript returns the distinct writes and refused reads of an object's life, and its message.
func transcript(t *testing.T, c life.Case, manifest engine.JSON) (calls, message string) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.LogLevel.Set(slog.LevelError)
		b.Hear()
		b.Prepare(c)
		b.Calls()
		key := b.Apply(testbed.Stream(manifest))[0]
		b.Wait(settleTime)
		message = b.Object(key).Condition.Message
		b.Delete(key)
		b.Wait(settleTime)

		var lines []string
		for _, call := range b.Calls().Where(func(call sandboxctl.Call) bool { return call.Write || call.Status >= 400 }) {
			lines = append(lines, volatile.ReplaceAllString(fmt.Sprint(call.Method, call.Host, call.Path, call.Query, string(call.Body)), ""))
		}
		slices.Sort(lines)
		calls = strings.Join(slices.Compact(lines), "\n")
	})
	return calls, message
}
