package secretmanager

import (
	"context"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var secretVersion = driver.Kind{
	Name:     "SecretManagerSecretVersion",
	API:      "secretmanager/v1 projects.secrets.versions",
	Path:     "{spec.secretRef}/versions/{id}",
	Asset:    "secretmanager.googleapis.com/SecretVersion",
	Aliases:  []string{"//secretmanager.googleapis.com/projects/{projectNumber}/secrets/{spec.secretRef.id}/versions/{id}"},
	Unlisted: true, // a secret has many versions, and few of them have objects
	Fields: driver.Fields{
		"secretRef":          {Ref: "SecretManagerSecret"},
		"secretData":         {Local: true, Secret: true, WriteOnly: true},
		"isSecretDataBase64": {Local: true, Type: driver.Boolean},
		"deletionPolicy":     {Local: true, Values: map[string]any{"ABANDON": "ABANDON", "DELETE": "DELETE", "DISABLE": "DISABLE"}},
		"enabled":            {To: "state", Type: driver.Boolean, Values: map[string]any{"true": "ENABLED", "false": "DISABLED"}, UpdatedBy: "enable or disable"},
	},
	Outputs: "createTime destroyTime name",
	Status: driver.Fields{
		"externalRef":   {As: "{name}"},
		"version":       {As: "{id}"},
		"observedState": {Only: "clientSpecifiedPayloadChecksum createTime customerManagedEncryption destroyTime name replicationStatus scheduledDestroyTime"},
	},
	Lookalike: func(*driver.Resource, driver.JSON) bool { return true }, // the list has chosen
	Hooks: driver.Hooks{
		Prepare: preparePayload,
		Claim:   claimPayload,
		Plan:    planVersion,
		List:    recentVersions,
		Create:  addVersion,
		Delete:  retireVersion,
		Gone:    driver.InState("state", "DESTROYED"),
		Verbs: map[string]driver.Write{"enable or disable": func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
			return changeState(ctx, r, strings.ToLower(strings.TrimSuffix(driver.Text(r.Want, "state"), "D")))
		}},
	},
}

func changeState(ctx context.Context, r *driver.Resource, method string) (driver.Result, error) {
	return r.Call(ctx, driver.Call{Method: method, Body: driver.JSON{"etag": r.Live["etag"]}})
}

func planVersion(ctx context.Context, r *driver.Resource, plan *engine.Plan) error {
	switch {
	case r.Goal == engine.Enforce:
		return planPayload(ctx, r, plan)
	case r.Object.Spec["deletionPolicy"] == "ABANDON" || r.Live["scheduledDestroyTime"] != nil:
		return driver.KeepOnDelete(ctx, r, plan)
	}
	return nil
}

func retireVersion(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	switch policy := driver.Text(r.Object.Spec, "deletionPolicy"); {
	case !isVersionNumber(r):
		return driver.Result{}, errNoNumber
	case policy == "DISABLE":
		return changeState(ctx, r, "disable")
	case policy == "DELETE" || policy == "":
		return changeState(ctx, r, "destroy")
	default:
		return driver.Result{}, driver.Invalid("spec.deletionPolicy: %q is not one of ABANDON, DELETE, DISABLE", policy)
	}
}

var errNoNumber = driver.Invalid("spec.resourceID: must be a version's number, since an alias may come to mean another")

func isVersionNumber(r *driver.Resource) bool {
	return r.FullName() == "" || strings.Trim(r.Expand("{id}"), "0123456789") == ""
}
