package run

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var rollout = driver.Hooks{
	Health: health,
	Plan:   overtakeRollout,
	Gone:   func(live driver.JSON) bool { return live["deleteTime"] != nil },
	Verbs:  map[string]driver.Write{"": replace},
}

// health is Cloud Run's verdict on the latest change.
func health(r *driver.Resource) error {
	condition, _ := r.Live["terminalCondition"].(driver.JSON)
	switch state := condition["state"]; {
	case r.Live["reconciling"] == true || state != "CONDITION_SUCCEEDED" && state != "CONDITION_FAILED":
		return engine.Errorf(engine.Busy, "Cloud Run is still rolling out %s", r.Name())
	case state == "CONDITION_FAILED":
		reason := cmp.Or(driver.Text(condition, "revisionReason"), driver.Text(condition, "executionReason"), driver.Text(condition, "reason"))
		return driver.Invalid("%s is not ready: %s", r.Name(), strings.TrimPrefix(reason+": "+driver.Text(condition, "message"), ": "))
	}
	return nil
}

// overtakeRollout lets a write go ahead of a rollout, which may be stuck on what the write mends.
func overtakeRollout(_ context.Context, _ *driver.Resource, plan *engine.Plan) error {
	if plan.Action != engine.None && engine.ClassOf(plan.Unhealthy) == engine.Busy {
		plan.Unhealthy = nil
	}
	return nil
}

// replace sends the resource whole: without a mask, Cloud Run's patch resets what it is not given.
func replace(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	body := r.Merged()
	body["etag"] = r.Live["etag"]
	// A revision's name cannot be used twice, so one that somebody else chose is not repeated.
	if template, _ := body["template"].(driver.JSON); driver.Get(r.Want, "template.revision") == nil && slices.Contains(r.Mask(), "template") {
		delete(template, "revision")
	}
	return r.Call(ctx, driver.Call{Method: "patch", Body: body})
}
