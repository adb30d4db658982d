package networkconnectivity

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{
	{Name: "ComputeVPNTunnel", Group: "compute", ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/vpnTunnels/{id}"},
}
