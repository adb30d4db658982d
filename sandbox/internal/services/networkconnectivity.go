package services

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "networkconnectivity/v1", Name: "projects.locations.global.hubs", Asset: "networkconnectivity.googleapis.com/Hub",
		Defaults: sim.Object{"policyMode": "PRESET", "presetTopology": "MESH", "state": "ACTIVE"},
		Prepare: func(c *sim.Call, _, next *sim.Resource) error {
			next.Data.Default("uniqueId", c.NewNumber(21))
			next.Data.Set("routeTables", []string{next.Name + "/routeTables/default"})
			return nil
		},
	})
	sim.Register(sim.Collection{
		API: "networkconnectivity/v1", Name: "projects.locations.spokes", Asset: "networkconnectivity.googleapis.com/Spoke",
		Required: []string{"hub"},
		Defaults: sim.Object{"state": "ACTIVE"},
		Refs: []sim.Ref{
			{Field: "hub"},
			{Field: "linkedInterconnectAttachments.uris", Service: "compute"},
			{Field: "linkedRouterApplianceInstances.instances.virtualMachine", Service: "compute"},
			{Field: "linkedVpcNetwork.uri", Service: "compute"},
			{Field: "linkedVpnTunnels.uris", Service: "compute"},
		},
		Prepare: prepareSpoke,
	})
}

var spokeTypes = map[string]string{
	"linkedInterconnectAttachments": "INTERCONNECT_ATTACHMENT", "linkedRouterApplianceInstances": "ROUTER_APPLIANCE",
	"linkedVpcNetwork": "VPC_NETWORK", "linkedVpnTunnels": "VPN_TUNNEL",
}

func prepareSpoke(c *sim.Call, _, next *sim.Resource) error {
	data, links := next.Data, 0
	for field, spokeType := range spokeTypes {
		if data.Has(field) {
			data["spokeType"] = spokeType
			links++
		}
	}
	if links != 1 {
		return sim.Invalid("A spoke must be linked to exactly one type of resource.")
	}
	if data.Has("linkedVpcNetwork") != strings.Contains(next.Name, "/locations/global/") {
		return sim.Invalid("A VPC spoke, and no other, is in the location global.")
	}
	data.Default("uniqueId", c.NewNumber(21))
	data.Default("group", data.Str("hub")+"/groups/default")
	return nil
}
