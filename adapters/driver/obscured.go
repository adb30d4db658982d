package driver

import "github.com/holdfast-gcp/holdfast/engine"

// Obscured tells, from a Prepare hook, that reads will hide this value within a
// field that can otherwise be compared. The field is then also sent whenever the
// value is edited, as a WriteOnly one is.
func (r *Resource) Obscured(path engine.Path, value any) {
	r.noteWriteOnly(r.model.byPath[path], value)
}
