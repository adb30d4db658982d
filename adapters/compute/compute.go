// Package compute declares the Compute Engine kinds.
package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind {
	return driver.InGroup("compute",
		address, firewall, network, networkPeering, route, subnetwork,
		router, routerInterface, routerNAT, routerPeer,
		firewallPolicy, firewallPolicyAssociation, firewallPolicyRule,
		externalVPNGateway, vpnGateway, vpnTunnel,
		projectMetadata, sharedVPCHostProject, sharedVPCServiceProject,

		disk, image, resourcePolicy, instanceTemplate, instance, instanceGroup, instanceGroupManager,

		healthCheck, backendService, backendBucket, regionNetworkEndpointGroup, urlMap,
		targetHTTPProxy, targetHTTPSProxy, targetTCPProxy, forwardingRule, serviceAttachment,
		sslCertificate, managedSSLCertificate, sslPolicy, securityPolicy,
	)
}
