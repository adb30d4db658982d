package services

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	for _, parent := range logParents {
		sim.Register(sim.Collection{
			API: "logging/v2", Name: parent + ".locations.buckets", IDPattern: logIDPattern,
			Asset: "logging.googleapis.com/LogBucket", AssetName: "{numberName}",
			Defaults: sim.Object{"retentionDays": 30.0, "lifecycleState": "ACTIVE"},
			Implicit: builtInLogBucket,
			Prepare:  prepareLogBucket,
			CanDelete: func(c *sim.Call, r *sim.Resource) error {
				if r.Data.Bool("locked") || r.Data.Str("lifecycleState") != "ACTIVE" {
					return sim.Precondition("The bucket %s is locked, or is not active.", r.Name)
				}
				return refuseBuiltIn(c, r)
			},
			SoftDelete: func(_ *sim.Call, r *sim.Resource) { r.Data["lifecycleState"] = "DELETE_REQUESTED" },
			Verbs:      map[string]sim.Handler{"undelete": sim.SetField("lifecycleState", "ACTIVE")},
		})
	}
}

func builtInLogBucket(_ *sim.Call, id string) sim.Object {
	switch id {
	case "_Default":
		return sim.Object{"description": "Default bucket", "retentionDays": 30.0, "lifecycleState": "ACTIVE"}
	case "_Required":
		return sim.Object{"description": "Audit bucket", "retentionDays": 400.0, "lifecycleState": "ACTIVE", "locked": true}
	}
	return nil
}

func prepareLogBucket(_ *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	switch days := data.Int("retentionDays"); {
	case days < 1 || days > 3650:
		return sim.Invalid("The retention period must be from 1 to 3650 days.")
	case old == nil && !strings.HasPrefix(next.Name, "projects/"):
		return sim.Invalid("Buckets can be created in projects only.")
	case old == nil:
	case next.ID() == "_Required" || data.Str("lifecycleState") != "ACTIVE":
		return sim.Precondition("The bucket %s cannot be modified.", next.Name)
	case old.Data.Bool("locked") && (!data.Bool("locked") || days != old.Data.Int("retentionDays")):
		return sim.Precondition("A locked bucket cannot be unlocked, nor its retention period changed.")
	case old.Data.Bool("analyticsEnabled") && !data.Bool("analyticsEnabled"):
		return sim.Precondition("Log analytics cannot be disabled.")
	}
	return nil
}
