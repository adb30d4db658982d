package secretmanager

import (
	"context"
	"slices"
	"time"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var secret = driver.Kind{
	Name:    "SecretManagerSecret",
	API:     "secretmanager/v1 projects.secrets",
	Path:    "projects/{project}/secrets/{id}",
	Asset:   "secretmanager.googleapis.com/Secret",
	Aliases: []string{"//secretmanager.googleapis.com/projects/{projectNumber}/secrets/{id}"},
	Plain:   "annotations expireTime labels ttl",
	Fields: driver.Fields{
		driver.Labels:     {},
		"versionAliases":  {Type: driver.StringMap, Convert: numbersAsText, AfterCreate: true},
		"topics":          {KeyedBy: "name"},
		"topics.topicRef": {To: "name", Ref: "PubSubTopic", Required: true},

		"rotation.nextRotationTime": {Masked: true},
		"rotation.rotationPeriod":   {Masked: true, Readable: true},

		"replication":           {Initial: driver.JSON{"automatic": driver.JSON{}}},
		"replication.automatic": {Local: true, Type: driver.Boolean},
		"replication.auto":      {To: "automatic", Presence: true},
		"replication.auto.customerManagedEncryption.kmsKeyRef": keyRef,

		"replication.userManaged.replicas":                                     {KeyedBy: "location", Required: true},
		"replication.userManaged.replicas.location":                            {Required: true},
		"replication.userManaged.replicas.customerManagedEncryption.kmsKeyRef": keyRef,
	},
	Outputs: "name",
	Status: driver.Fields{
		"externalRef":                  {As: "{name}"},
		"observedState.versionAliases": {Type: driver.StringMap, Convert: numbersAsText},
	},
	Hooks: driver.Hooks{
		Prepare: prepareSecret,
		Adjust:  allowForRotations,
		Plan:    keepRunningTTL,
		Export:  func(_ *driver.Resource, obj *engine.Object) { delete(obj.Spec, "labels") },
	},
}

var (
	keyRef = driver.Field{To: "kmsKeyName", Ref: "KMSCryptoKey", Required: true}
	// numbersAsText keeps the form in which 64-bit numbers travel.
	numbersAsText = &driver.Conversion{}
)

func prepareSecret(_ context.Context, r *driver.Resource) error {
	driver.Put(r.Want, "labels."+driver.ManagedLabel, "true") // spec.labels has replaced the object's
	if r.Local["automatic"] == true && driver.Get(r.Want, "replication.automatic") == nil {
		driver.Put(r.Want, "replication.automatic", driver.JSON{})
	}
	if r.Local["automatic"] == false && r.Want["replication"] == nil {
		return driver.Invalid("spec.replication: with automatic set to false, userManaged is required")
	}
	return nil
}

// allowForRotations leaves a rotation time that has come, and that the service
// has therefore moved on or cleared.
func allowForRotations(_ context.Context, r *driver.Resource) error {
	const field = "rotation.nextRotationTime"
	wanted, err := time.Parse(time.RFC3339, driver.Text(r.Want, field))
	live, _ := time.Parse(time.RFC3339, driver.Text(r.Live, field))
	cleared := live.IsZero() && driver.Get(r.Want, "rotation.rotationPeriod") == nil
	if err == nil && wanted.Before(time.Now()) && (cleared || live.After(wanted)) {
		driver.Put(r.Live, field, driver.Get(r.Want, field))
	}
	return nil
}

// keepRunningTTL does not restart the clock of an adopted secret that already expires.
func keepRunningTTL(_ context.Context, r *driver.Resource, plan *engine.Plan) error {
	const ttl engine.Path = "spec.ttl"
	if r.Live["expireTime"] == nil || r.Object.Identity() != "" && r.Object.Status["externalRef"] != nil {
		return nil
	}
	plan.Changes = slices.DeleteFunc(plan.Changes, func(c engine.Change) bool { return c.Path == ttl })
	plan.Next = slices.DeleteFunc(plan.Next, func(path engine.Path) bool { return path == ttl })
	if plan.Action == engine.Update && len(plan.Changes) == 0 {
		plan.Action = engine.None
	}
	return nil
}
