package monitoring

import (
	"context"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var uptimeCheck = driver.Kind{
	Name:   "MonitoringUptimeCheckConfig",
	API:    "monitoring/v3 projects.uptimeCheckConfigs",
	Path:   "projects/{project}/uptimeCheckConfigs/{id}",
	Asset:  "monitoring.googleapis.com/UptimeCheckConfig",
	Parent: alerting,
	Plain:  "period",
	Fields: driver.Fields{
		"projectRef":      driver.ProjectRef,
		"displayName":     {Required: true},
		"timeout":         {Required: true},
		"selectedRegions": {Set: true},
		"tcpCheck":        {Only: "port", Excludes: "httpCheck"},

		"contentMatchers.content": {Required: true},
		"contentMatchers.matcher": zeroIs("CONTAINS_STRING"),

		"monitoredResource":              {Immutable: true},
		"monitoredResource.filterLabels": {To: "labels", Required: true},
		"resourceGroup":                  {Immutable: true},
		"resourceGroup.groupRef":         {To: "groupId", Ref: "MonitoringGroup", As: "{id}"},

		// Each is masked alone, or the asterisks that a read shows would be written back.
		"httpCheck":                   {Only: "authInfo", Presence: true, Excludes: "tcpCheck"},
		"httpCheck.authInfo.username": {Masked: true, Required: true},
		"httpCheck.authInfo.password": {Masked: true, Secret: true, WriteOnly: true},
		"httpCheck.body":              {Masked: true},
		"httpCheck.headers":           {Masked: true},
		"httpCheck.path":              {Masked: true, Same: samePath},
		"httpCheck.port":              {Masked: true},
		"httpCheck.useSsl":            {Masked: true},
		"httpCheck.validateSsl":       {Masked: true},
		"httpCheck.contentType":       {Immutable: true},
		"httpCheck.maskHeaders":       {Immutable: true},
		"httpCheck.requestMethod":     {Immutable: true},
	},
	Lookalike: func(r *driver.Resource, listed driver.JSON) bool {
		host := "monitoredResource.labels.host"
		return listed["displayName"] == r.Want["displayName"] && driver.Text(listed, host) == driver.Text(r.Want, host)
	},
	Hooks: driver.Hooks{Prepare: noteMaskedHeaders, Adjust: discountServerEntries, Export: omitMaskedHeaders},
}

const asterisks = "******"

func samePath(a, b string) bool { return strings.TrimPrefix(a, "/") == strings.TrimPrefix(b, "/") }

func noteMaskedHeaders(_ context.Context, r *driver.Resource) error {
	if headers := driver.Get(r.Want, "httpCheck.headers"); headers != nil && driver.Get(r.Want, "httpCheck.maskHeaders") == true {
		r.Obscured("spec.httpCheck.headers", headers)
	}
	return nil
}

// discountServerEntries passes over the entries that the server adds to two maps,
// and compares masked headers by name alone.
func discountServerEntries(_ context.Context, r *driver.Resource) error {
	for path, added := range map[string]string{"httpCheck.headers": "Content-Length", "monitoredResource.labels": "project_id"} {
		live := driver.Block(r.Live, path)
		want := driver.Block(r.Want, path)
		if want[added] == nil {
			delete(live, added)
		}
		for name, value := range want {
			if live[name] == asterisks {
				live[name] = value
			}
		}
	}
	return nil
}

func omitMaskedHeaders(_ *driver.Resource, obj *engine.Object) {
	if check, _ := obj.Spec["httpCheck"].(driver.JSON); check["maskHeaders"] == true {
		delete(check, "headers")
	}
}
