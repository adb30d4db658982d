package services

import (
	"cmp"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "firestore/v1", Name: "projects.databases", IDPattern: `\(default\)|[a-z][a-z0-9-]{2,61}[a-z0-9]`,
		Asset: "firestore.googleapis.com/Database", AssetName: "{numberName}",
		Required:  []string{"locationId", "type"},
		Immutable: []string{"locationId"},
		Defaults: sim.Object{
			"appEngineIntegrationMode": "DISABLED", "concurrencyMode": "PESSIMISTIC", "databaseEdition": "STANDARD",
			"deleteProtectionState": "DELETE_PROTECTION_DISABLED", "pointInTimeRecoveryEnablement": "POINT_IN_TIME_RECOVERY_DISABLED",
		},
		MaskOptional: true,
		Render: func(_ *sim.Call, _ *sim.Resource, view sim.Object) {
			retention := time.Hour
			view["versionRetentionPeriod"] = "3600s"
			if view.Str("pointInTimeRecoveryEnablement") == "POINT_IN_TIME_RECOVERY_ENABLED" {
				retention, view["versionRetentionPeriod"] = 7*24*time.Hour, "604800s"
			}
			view["earliestVersionTime"] = time.Now().Add(-retention).UTC().Format(time.RFC3339Nano)
		},
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Str("deleteProtectionState") == "DELETE_PROTECTION_ENABLED" {
				return sim.Precondition("The database %s has delete protection enabled.", r.Name)
			}
			return nil
		},
	})
	sim.Register(sim.Collection{
		API: "firestore/v1", Name: "projects.databases.collectionGroups.indexes", GoesWithParent: true,
		ID:       sim.ServerPicked(12),
		Required: []string{"fields", "queryScope"},
		Defaults: sim.Object{"density": "SPARSE_ALL", "state": "READY"},
		Prepare:  prepareFirestoreIndex,
	})
}

func prepareFirestoreIndex(c *sim.Call, _, next *sim.Resource) error {
	fields := next.Data.Objects("fields")
	for _, field := range fields {
		if !field.Has("fieldPath") || len(field) != 2 {
			return sim.Invalid("A field of an index needs a path, and one of order, arrayConfig and vectorConfig.")
		}
	}
	if len(fields) < 2 {
		return sim.Invalid("This index is not necessary: configure it using single field index controls.")
	}
	if last := fields[len(fields)-1]; last.Str("fieldPath") != "__name__" {
		next.Data.Set("fields", append(fields, sim.Object{"fieldPath": "__name__", "order": cmp.Or(last.Str("order"), "ASCENDING")}))
	}
	for _, other := range c.Under("firestore", next.Parent()+"/indexes/") {
		if other.Data["queryScope"] == next.Data["queryScope"] && sim.Equal(other.Data["fields"], next.Data["fields"]) {
			return sim.Exists("index already exists")
		}
	}
	return nil
}
