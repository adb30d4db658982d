package compute

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var resourcePolicy = driver.Kind{
	Name:  "ComputeResourcePolicy",
	API:   "compute/v1 resourcePolicies",
	Path:  "projects/{project}/regions/{spec.region}/resourcePolicies/{id}",
	Asset: "compute.googleapis.com/ResourcePolicy",
	Fields: driver.Fields{
		"description": {Immutable: true},

		"diskConsistencyGroupPolicy":         {Immutable: true, Presence: true},
		"diskConsistencyGroupPolicy.enabled": {Local: true, Type: driver.Boolean, Required: true},

		"groupPlacementPolicy": {Immutable: true},

		"instanceSchedulePolicy":                {Immutable: true},
		"instanceSchedulePolicy.timeZone":       {Required: true},
		"instanceSchedulePolicy.startTime":      {Same: driver.SameTime},
		"instanceSchedulePolicy.expirationTime": {Same: driver.SameTime},

		"snapshotSchedulePolicy":                                     {Immutable: true},
		"snapshotSchedulePolicy.schedule":                            {Required: true},
		"snapshotSchedulePolicy.schedule.weeklySchedule.dayOfWeeks":  {Set: true, Only: "day startTime", Required: true},
		"snapshotSchedulePolicy.snapshotProperties.storageLocations": {Set: true},
	},
	Outputs: "selfLink",
	Status: driver.Fields{
		"externalRef":   {As: "{name}"},
		"observedState": {Only: "creationTimestamp id status"},
	},
	Hooks: driver.Hooks{
		Prepare: prepareConsistencyGroup,
		Health:  driver.HealthByState("status", "CREATING DELETING", "INVALID"),
		Export: func(r *driver.Resource, obj *engine.Object) {
			if r.Live["diskConsistencyGroupPolicy"] != nil {
				obj.Spec["diskConsistencyGroupPolicy"] = driver.JSON{"enabled": true}
			}
		},
	},
}

// prepareConsistencyGroup maps a switch to a block that has no fields.
func prepareConsistencyGroup(_ context.Context, r *driver.Resource) error {
	if r.Local["enabled"] == false {
		r.Want["diskConsistencyGroupPolicy"] = nil
	}
	return nil
}
