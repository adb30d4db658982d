package container

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{
	{
		Name: "ComputeNodeGroup", Group: "compute", ReferenceOnly: true,
		API: "compute/v1", Path: "projects/{project}/zones/{spec.zone}/nodeGroups/{id}",
	},
}
