package networkconnectivity

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var spoke = driver.Kind{
	Name:  "NetworkConnectivitySpoke",
	API:   "networkconnectivity/v1 projects.locations.spokes",
	Path:  "projects/{project}/locations/{spec.location}/spokes/{id}",
	Asset: "networkconnectivity.googleapis.com/Spoke",
	Plain: "description",
	Fields: driver.Fields{
		driver.Labels: {},
		"projectRef":  driver.ProjectRef,
		"hubRef":      {To: "hub", Ref: "NetworkConnectivityHub", Required: true, Immutable: true},

		"linkedInterconnectAttachments":      {Immutable: true, Only: "siteToSiteDataTransfer"},
		"linkedInterconnectAttachments.uris": {Ref: "ComputeInterconnectAttachment", Set: true},
		"linkedVpnTunnels":                   {Immutable: true, Only: "siteToSiteDataTransfer"},
		"linkedVpnTunnels.uris":              {Ref: "ComputeVPNTunnel", Set: true},

		"linkedRouterApplianceInstances":                             {Immutable: true, Only: "siteToSiteDataTransfer"},
		"linkedRouterApplianceInstances.instances":                   {KeyedBy: "virtualMachine"},
		"linkedRouterApplianceInstances.instances.virtualMachineRef": {To: "virtualMachine", Ref: "ComputeInstance"},

		"linkedVPCNetwork":                     {To: "linkedVpcNetwork", Immutable: true, Omit: "includeExportRanges"},
		"linkedVPCNetwork.excludeExportRanges": {Set: true},
		"linkedVPCNetwork.uriRef":              {To: "uri", Ref: "ComputeNetwork"},
	},
	Outputs: "createTime state uniqueId updateTime",
	Hooks:   driver.Hooks{Health: health},
}
