package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var machines = []driver.Kind{
	disk, image, resourcePolicy, instanceTemplate, instance, instanceGroup, instanceGroupManager,

	{Name: "ComputeSnapshot", API: "compute/v1 snapshots", Path: "projects/{project}/global/snapshots/{id}", ReferenceOnly: true},
	{Name: "ComputeTargetPool", API: "compute/v1 targetPools", Path: "projects/{project}/regions/{spec.region}/targetPools/{id}", ReferenceOnly: true},
}
