package containerattached

import (
	"context"
	"net/url"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const ignoreErrors = "DELETE_IGNORE_ERRORS"

var cluster = driver.Kind{
	Name:    "ContainerAttachedCluster",
	API:     "gkemulticloud/v1 projects.locations.attachedClusters",
	Host:    "{spec.location}-gkemulticloud.googleapis.com",
	Path:    "projects/{project}/locations/{spec.location}/attachedClusters/{id}",
	Asset:   "gkemulticloud.googleapis.com/AttachedCluster",
	Aliases: []string{"//gkemulticloud.googleapis.com/projects/{projectNumber}/locations/{spec.location}/attachedClusters/{id}"},
	Plain:   "annotations description",
	Fields: driver.Fields{
		"projectRef":      driver.ProjectRef,
		"distribution":    {Required: true, Immutable: true},
		"platformVersion": {Required: true},
		"deletionPolicy":  {Local: true, Values: map[string]any{"DELETE": "DELETE", ignoreErrors: ignoreErrors}},

		"oidcConfig":           {Required: true, Immutable: true},
		"oidcConfig.issuerUrl": {Required: true},

		"fleet":            {Required: true},
		"fleet.projectRef": {To: "project", Ref: "Project", As: "projects/{projectNumber}", Required: true, Immutable: true},
		"fleet.membership": {Inert: "the API only reports it, in status.observedState.fleetMembership"},

		// The API takes only these leaves in a mask, so an empty block stands for their zeros.
		"authorization":            {Only: "adminUsers", Cleared: driver.JSON{"adminUsers": []any{}}},
		"authorization.adminUsers": {Type: driver.Strings, Convert: &usernames, Set: true, Masked: true},

		"binaryAuthorization":                {Cleared: driver.JSON{"evaluationMode": "DISABLED"}},
		"binaryAuthorization.evaluationMode": {Absent: "DISABLED", Masked: true},

		"loggingConfig":                                  {Cleared: driver.JSON{"componentConfig": noComponents}},
		"loggingConfig.componentConfig":                  {Cleared: noComponents},
		"loggingConfig.componentConfig.enableComponents": {Set: true, Masked: true},

		"monitoringConfig":                                 {Only: "managedPrometheusConfig", Cleared: driver.JSON{"managedPrometheusConfig": disabled}},
		"monitoringConfig.managedPrometheusConfig":         {Cleared: disabled},
		"monitoringConfig.managedPrometheusConfig.enabled": {Masked: true},
	},
	Outputs: "clusterRegion createTime errors kubernetesVersion reconciling state uid updateTime",
	Status: driver.Fields{
		"workloadIdentityConfig":        {Type: driver.List},
		"observedState.fleetMembership": {To: "fleet.membership"},
	},
	Hooks: driver.Hooks{Health: health, Delete: detach},
}

var (
	noComponents = driver.JSON{"enableComponents": []any{}}
	disabled     = driver.JSON{"enabled": false}
)

var usernames = driver.Conversion{
	Encode: func(names any) (any, error) {
		users := []any{}
		for _, name := range names.([]any) {
			users = append(users, driver.JSON{"username": name})
		}
		return users, nil
	},
	Decode: func(users any) any {
		var names []any
		for _, user := range driver.Items(driver.JSON{"all": users}, "all") {
			names = append(names, user["username"])
		}
		return names
	},
}

func health(r *driver.Resource) error {
	switch state := driver.Text(r.Live, "state"); state {
	case "PROVISIONING", "STOPPING":
		return engine.Errorf(engine.Busy, "the cluster is in state %s", state)
	case "ERROR", "DEGRADED":
		said := []string{"the cluster is in state " + state}
		for _, fault := range driver.Items(r.Live, "errors") {
			said = append(said, driver.Text(fault, "message"))
		}
		return driver.Invalid("%s", strings.Join(said, ": "))
	}
	return nil
}

// detach can be told to go ahead although the cluster itself cannot be reached.
func detach(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := driver.Call{Method: "delete"}
	if driver.Text(r.Object.Spec, "deletionPolicy") == ignoreErrors {
		call.Query = url.Values{"ignoreErrors": {"true"}}
	}
	return r.Call(ctx, call)
}
