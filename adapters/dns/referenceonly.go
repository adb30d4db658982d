package dns

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{
	{Name: "ComputeAddress", Group: "compute", ReferenceOnly: true},
	{
		Name: "ComputeHealthCheck", Group: "compute", ReferenceOnly: true,
		API: "compute/v1 healthChecks", Path: "projects/{project}/global/healthChecks/{id}",
	},
	{
		Name: "ComputeForwardingRule", Group: "compute", ReferenceOnly: true,
		API: "compute/v1 forwardingRules", Path: "projects/{project}/regions/{spec.location}/forwardingRules/{id}",
	},
	{
		Name: "ContainerCluster", Group: "container", ReferenceOnly: true,
		API: "container/v1beta1 projects.locations.clusters", Path: "projects/{project}/locations/{spec.location}/clusters/{id}",
	},
}
