package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var networking = []driver.Kind{
	address, firewall, network, subnetwork,

	{
		Name: "ComputePublicDelegatedPrefix", ReferenceOnly: true,
		API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/publicDelegatedPrefixes/{id}",
	},
}
