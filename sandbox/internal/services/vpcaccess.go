package services

import (
	"cmp"
	"net/netip"
	"path"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "vpcaccess/v1", Name: "projects.locations.connectors", Asset: "vpcaccess.googleapis.com/Connector",
		IDPattern: `[a-z][-a-z0-9]{0,23}[a-z0-9]`,
		Immutable: []string{"ipCidrRange", "network", "subnet"},
		Defaults:  sim.Object{"machineType": "e2-micro", "state": "READY"},
		Refs:      []sim.Ref{{Field: "network", Service: "compute", Prefix: "projects/{project}/global/networks/"}},
		Prepare:   prepareVPCConnector,
	})
}

func prepareVPCConnector(c *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if subnet := data.Obj("subnet"); subnet != nil {
		subnet.Default("projectId", next.Project)
		name := "projects/" + subnet.Str("projectId") + "/regions/" + path.Base(next.Parent()) + "/subnetworks/" + subnet.Str("name")
		if c.Find("compute", name) == nil || data.Has("ipCidrRange") {
			return sim.Invalid("The subnet %s must exist, and takes the place of an IP range.", name)
		}
	} else if prefix, err := netip.ParsePrefix(data.Str("ipCidrRange")); err != nil || prefix.Bits() != 28 || !data.Has("network") {
		return sim.Invalid("A connector needs a subnet, or a network and a /28 range.")
	}
	// An instance counts for 100 Mbps, and the number of instances wins.
	for bound, instances := range map[string]int64{"min": 2, "max": 3} {
		instances = cmp.Or(data.Int(bound+"Instances"), data.Int(bound+"Throughput")/100, instances)
		data.Set(bound+"Instances", instances)
		data.Set(bound+"Throughput", instances*100)
	}
	if least, most := data.Int("minInstances"), data.Int("maxInstances"); least < 2 || most <= least || most > 10 {
		return sim.Invalid("A connector has from 2 to 10 instances, and its minimum must be below its maximum.")
	}
	return nil
}
