package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var regionNetworkEndpointGroup = driver.Kind{
	Name:  "ComputeRegionNetworkEndpointGroup",
	API:   "compute/v1 regionNetworkEndpointGroups",
	Path:  "projects/{project}/regions/{spec.region}/networkEndpointGroups/{id}",
	Asset: "compute.googleapis.com/NetworkEndpointGroup",
	Fields: driver.Fields{
		"description":         {Immutable: true},
		"networkEndpointType": {Immutable: true, Initial: "SERVERLESS"},
		"networkRef":          {To: "network", Ref: "ComputeNetwork", Immutable: true},
		"subnetworkRef":       {To: "subnetwork", Ref: "ComputeSubnetwork", Immutable: true},
		"pscTargetService":    {Immutable: true, Same: driver.SameLink},

		"cloudFunction":             {Immutable: true},
		"cloudFunction.functionRef": {To: "function", Ref: "CloudFunctionsFunction", As: "{id}"},
		"cloudRun":                  {Immutable: true},
		"cloudRun.serviceRef":       {To: "service", Ref: "RunService", As: "{id}"},
	},
	Outputs: "selfLink",
}
