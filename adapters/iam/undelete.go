package iam

import (
	"context"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// deletion stands for the field in the change that undeletes a resource.
const deletion engine.Path = "deleted"

// undeleting are the hooks of a kind whose deleted resources keep their name for
// weeks. One comes back as it was, so undeleting is an update that others follow.
var undeleting = driver.Hooks{Plan: planUndelete, Verbs: map[string]driver.Write{"": driver.UndeleteOrUpdate(isDeleted)}}

func isDeleted(live driver.JSON) bool { return live["deleted"] == true || live["state"] == "DELETED" }

func planUndelete(_ context.Context, r *driver.Resource, plan *engine.Plan) error {
	if !isDeleted(r.Live) {
		return nil
	}
	plan.Action, plan.Changes, plan.Next = engine.None, nil, nil
	switch {
	case r.Goal == engine.Observe:
		plan.Action = engine.Create
	case r.Goal == engine.Enforce && !slices.Contains(r.Terms.Leave, deletion):
		plan.Action, plan.Next = engine.Update, []engine.Path{deletion}
		plan.Changes = []engine.Change{{Path: deletion, Live: true, Wanted: false}}
	}
	return nil
}
