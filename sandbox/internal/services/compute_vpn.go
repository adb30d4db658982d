package services

import (
	"fmt"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "vpnGateways", Asset: "compute.googleapis.com/VpnGateway",
		Required: []string{"network"},
		Defaults: sim.Object{"stackType": "IPV4_ONLY"},
		Writable: []string{"vpnInterfaces.id"},
		Refs:     []sim.Ref{{Field: "network"}, {Field: "vpnInterfaces.interconnectAttachment"}},
		Prepare:  prepareVPNGateway,
	})
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "externalVpnGateways", Asset: "compute.googleapis.com/ExternalVpnGateway",
		Prepare: prepareExternalVPNGateway,
	})
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "vpnTunnels", Asset: "compute.googleapis.com/VpnTunnel",
		Required: []string{"sharedSecret"},
		Defaults: sim.Object{
			"ikeVersion": 2, "localTrafficSelector": []string{"0.0.0.0/0"}, "remoteTrafficSelector": []string{"0.0.0.0/0"},
			"status": "NO_INCOMING_PACKETS", "detailedStatus": "No incoming packets from peer.",
		},
		Refs: []sim.Ref{
			{Field: "router"}, {Field: "vpnGateway"}, {Field: "targetVpnGateway"}, {Field: "peerExternalGateway"}, {Field: "peerGcpGateway"},
		},
		Prepare: prepareVPNTunnel,
	})
}

// prepareVPNGateway gives a gateway its two interfaces.
func prepareVPNGateway(c *sim.Call, _, next *sim.Resource) error {
	var interfaces []sim.Object
	for id := range 2 {
		item := computeItemWhere(next.Data.Objects("vpnInterfaces"), "id", id).Clone()
		item.Set("id", id)
		item.Default("ipAddress", fmt.Sprintf("35.%d.%s.%s", 220+id, c.NewNumber(2), c.NewNumber(2)))
		interfaces = append(interfaces, item)
	}
	next.Data.Set("vpnInterfaces", interfaces)
	return nil
}

func prepareExternalVPNGateway(_ *sim.Call, _, next *sim.Resource) error {
	redundancy := next.Data.Str("redundancyType")
	needed := map[string]int{"SINGLE_IP_INTERNALLY_REDUNDANT": 1, "TWO_IPS_REDUNDANCY": 2, "FOUR_IPS_REDUNDANCY": 4}[redundancy]
	if needed == 0 || len(next.Data.List("interfaces")) != needed {
		return sim.Invalid("Invalid value for field 'resource.interfaces': their number must suit the redundancy type '%s'.", redundancy)
	}
	return nil
}

func prepareVPNTunnel(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	switch highlyAvailable := data.Has("vpnGateway"); {
	case old != nil:
		return nil // only the labels can change
	case highlyAvailable == data.Has("targetVpnGateway"):
		return sim.Invalid("A VPN tunnel needs either a VPN gateway or a target VPN gateway.")
	case highlyAvailable && (!data.Has("router") || !data.Has("vpnGatewayInterface") || data.Has("peerExternalGateway") == data.Has("peerGcpGateway")):
		return sim.Invalid("An HA VPN tunnel needs a router, an interface of its gateway, and one peer gateway.")
	case !highlyAvailable && !data.Has("peerIp"):
		return sim.Invalid("A Classic VPN tunnel needs a peer IP address.")
	}
	if peer := c.Find("compute", sim.NameIn(data.Str("peerExternalGateway"))); peer != nil {
		item := computeItemWhere(peer.Data.Objects("interfaces"), "id", data["peerExternalGatewayInterface"])
		if item == nil {
			return sim.Invalid("Invalid value for field 'resource.peerExternalGatewayInterface': the gateway has no such interface.")
		}
		data["peerIp"] = item["ipAddress"]
	}
	data["sharedSecretHash"], data["sharedSecret"] = sim.Fingerprint(data["sharedSecret"]), "*************"
	data.Delete("labels") // only setLabels sets them
	return nil
}
