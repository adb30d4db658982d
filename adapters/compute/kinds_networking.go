package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var networking = []driver.Kind{
	address, firewall, network, networkPeering, route, subnetwork,
	router, routerInterface, routerNAT, routerPeer,
	firewallPolicy, firewallPolicyAssociation, firewallPolicyRule,
	externalVPNGateway, vpnGateway, vpnTunnel,
	projectMetadata, sharedVPCHostProject, sharedVPCServiceProject,

	{Name: "ComputePublicDelegatedPrefix", API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/publicDelegatedPrefixes/{id}", ReferenceOnly: true},
}
