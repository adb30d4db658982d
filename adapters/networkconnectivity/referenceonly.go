package networkconnectivity

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{
	{Name: "ComputeAddress", Group: "compute", ReferenceOnly: true},
	{Name: "ComputeInstance", Group: "compute", ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/zones/{spec.zone}/instances/{id}"},
	{Name: "ComputeInstanceGroup", Group: "compute", ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/zones/{spec.zone}/instanceGroups/{id}"},
	{Name: "ComputeVPNTunnel", Group: "compute", ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/vpnTunnels/{id}"},
	{Name: "RedisCluster", Group: "redis", ReferenceOnly: true},
	{Name: "RunService", Group: "run", ReferenceOnly: true, API: "run/v2", Path: "projects/{project}/locations/{spec.location}/services/{id}"},
}
