package driver

import (
	"context"

	"github.com/holdfast-gcp/holdfast/engine"
)

// KeepOnDelete is the Plan hook of a kind whose resource stays when its object is deleted.
func KeepOnDelete(_ context.Context, _ *Resource, plan *engine.Plan) error {
	if plan.Action == engine.Delete {
		plan.Action = engine.None
	}
	return nil
}
