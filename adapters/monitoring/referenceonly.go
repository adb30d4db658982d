package monitoring

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{{
	Name: "MonitoringGroup", Group: "monitoring", ReferenceOnly: true,
	API: "monitoring/v3", Path: "projects/{project}/groups/{id}",
	Fields: driver.Fields{"projectRef": driver.ProjectRef},
}}
