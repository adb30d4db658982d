package compute

import (
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var vpnTunnel = driver.Kind{
	Name:  "ComputeVPNTunnel",
	API:   "compute/v1 vpnTunnels",
	Path:  "projects/{project}/regions/{spec.region}/vpnTunnels/{id}",
	Asset: "compute.googleapis.com/VpnTunnel",
	Fields: driver.Fields{
		driver.Labels:  {UpdatedBy: "setLabels"},
		"description":  {Immutable: true},
		"ikeVersion":   {Immutable: true, Absent: 2},
		"sharedSecret": {Secret: true, WriteOnly: true, Required: true, Immutable: true},

		"routerRef":            {To: "router", Ref: "ComputeRouter", Immutable: true},
		"targetVPNGatewayRef":  {To: "targetVpnGateway", Ref: "ComputeTargetVPNGateway", Immutable: true},
		"vpnGatewayRef":        {To: "vpnGateway", Ref: "ComputeVPNGateway", Immutable: true},
		"vpnGatewayInterface":  {Immutable: true},
		"localTrafficSelector": {Immutable: true, Set: true, Same: driver.SameRange},

		"peerIp":                       {Immutable: true, Same: driver.SameRange},
		"peerGCPGatewayRef":            {To: "peerGcpGateway", Ref: "ComputeVPNGateway", Immutable: true},
		"peerExternalGatewayRef":       {To: "peerExternalGateway", Ref: "ComputeExternalVPNGateway", Immutable: true},
		"peerExternalGatewayInterface": {Immutable: true},
		"remoteTrafficSelector":        {Immutable: true, Set: true, Same: driver.SameRange},
	},
	Outputs: "creationTimestamp detailedStatus labelFingerprint selfLink",
	Status: driver.Fields{
		"tunnelId":         {To: "id", Type: driver.String},
		"sharedSecretHash": {Inert: "a hash would let whoever reads the status test guesses at the secret"},
	},
	Hooks: driver.Hooks{Plan: insertMayDropLabels, Health: vpnTunnelHealth},
}

// vpnTunnelHealth reports what only a new tunnel mends. A handshake that has yet
// to succeed is up to the peer, and shows in status.detailedStatus.
func vpnTunnelHealth(r *driver.Resource) error {
	if status := driver.Text(r.Live, "status"); r.Goal == engine.Enforce && (status == "FAILED" || status == "REJECTED") {
		return driver.Invalid("the tunnel is %s: %s", status, driver.Text(r.Live, "detailedStatus"))
	}
	return nil
}
