package monitoring

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var alertPolicy = driver.Kind{
	Name:   "MonitoringAlertPolicy",
	API:    "monitoring/v3 projects.alertPolicies",
	Path:   "projects/{project}/alertPolicies/{id}",
	Asset:  "monitoring.googleapis.com/AlertPolicy",
	Parent: alerting,
	Plain:  "documentation severity",
	Fields: driver.Join(driver.Fields{
		driver.Labels:          {To: "userLabels"},
		"displayName":          {Required: true},
		"combiner":             {Required: true},
		"enabled":              {Initial: true},
		"notificationChannels": {Ref: "MonitoringNotificationChannel", Set: true},

		"alertStrategy.notificationChannelStrategy.notificationChannelNames": {Set: true, Same: driver.SameID},

		// A condition that is paired keeps its name, and so its open incidents.
		"conditions":             {Required: true, KeyedBy: "displayName"},
		"conditions.displayName": {Required: true},
		"conditions.name":        {Inert: "the server names conditions"},

		"conditions.conditionThreshold.duration":                         zeroIs("0s"),
		"conditions.conditionMonitoringQueryLanguage.duration":           zeroIs("0s"),
		"conditions.conditionPrometheusQueryLanguage.duration":           zeroIs("0s"),
		"conditions.conditionPrometheusQueryLanguage.evaluationInterval": zeroIs("30s"),
	}, aggregation.Under("conditions.conditionAbsent.aggregations",
		"conditions.conditionThreshold.aggregations", "conditions.conditionThreshold.denominatorAggregations")),
	Outputs: "name",
	Status:  driver.Fields{"creationRecord": {Type: driver.List}},
	Lookalike: func(r *driver.Resource, listed driver.JSON) bool {
		return isManaged(listed) && listed["displayName"] == r.Want["displayName"]
	},
	Hooks: driver.Hooks{
		Health: policyValidity,
		Verbs:  map[string]driver.Write{"": patchPolicy},
	},
}

// policyValidity reports a policy that is stored but can open no incident.
func policyValidity(r *driver.Resource) error {
	if message := driver.Text(r.Live, "validity.message"); message != "" {
		return driver.Invalid("the policy is invalid and opens no incidents: %s", message)
	}
	return nil
}

// patchPolicy lets only the first of the conditions that share a display name keep the live one's name.
func patchPolicy(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call, taken := r.UpdateCall(""), map[any]bool{}
	for _, condition := range driver.Items(call.Body, "conditions") {
		name := condition["name"]
		if taken[name] {
			delete(condition, "name")
		}
		taken[name] = true
	}
	return r.Call(ctx, call)
}
