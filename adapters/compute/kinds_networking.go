package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var networking = []driver.Kind{
	address, firewall, network, networkPeering, route, subnetwork,
	router, routerInterface, routerNAT, routerPeer,
	firewallPolicy, firewallPolicyAssociation, firewallPolicyRule,
	externalVPNGateway, vpnGateway, vpnTunnel,
	projectMetadata, sharedVPCHostProject, sharedVPCServiceProject,

	regionalReferent("ComputeInterconnectAttachment", "interconnectAttachments"),
	regionalReferent("ComputePublicDelegatedPrefix", "publicDelegatedPrefixes"),
	regionalReferent("ComputeTargetVPNGateway", "targetVpnGateways"),
	{Name: "ComputeInstance", ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/zones/{spec.zone}/instances/{id}"},
	{Name: "ComputeForwardingRule", ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/regions/{spec.location}/forwardingRules/{id}"},
}

// regionalReferent declares a kind that is referred to and not reconciled.
func regionalReferent(name, collection string) driver.Kind {
	return driver.Kind{Name: name, ReferenceOnly: true, API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/" + collection + "/{id}"}
}
