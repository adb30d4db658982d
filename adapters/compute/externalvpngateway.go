package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var externalVPNGateway = driver.Kind{
	Name:  "ComputeExternalVPNGateway",
	API:   "compute/v1 externalVpnGateways",
	Path:  "projects/{project}/global/externalVpnGateways/{id}",
	Asset: "compute.googleapis.com/ExternalVpnGateway",
	Fields: driver.Fields{
		driver.Labels:    {UpdatedBy: "setLabels"},
		"description":    {Immutable: true},
		"redundancyType": {Immutable: true},
		"interface":      {To: "interfaces", Immutable: true, KeyedBy: "id", Only: "id ipAddress"},
	},
	Outputs: "labelFingerprint selfLink",
	Hooks:   driver.Hooks{Plan: insertMayDropLabels},
}
