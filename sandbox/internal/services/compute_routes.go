package services

import (
	"net/netip"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "routes", Asset: "compute.googleapis.com/Route",
		Required: []string{"network", "destRange"},
		Defaults: sim.Object{"priority": 1000},
		Refs: []sim.Ref{
			{Field: "network"},
			{Field: "nextHopGateway"},
			{Field: "nextHopInstance", Weak: true},
			{Field: "nextHopVpnTunnel", Weak: true},
		},
		Prepare: prepareRoute,
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Has("nextHopNetwork") {
				return sim.Invalid("The local route '%s' cannot be deleted.", r.Name)
			}
			return nil
		},
	})
}

func prepareRoute(c *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	hops := []string{"nextHopGateway", "nextHopIlb", "nextHopInstance", "nextHopIp", "nextHopVpnTunnel"}
	if len(slices.DeleteFunc(hops, func(hop string) bool { return !data.Has(hop) })) != 1 {
		return sim.Invalid("Invalid value for field 'resource': a route has exactly one next hop.")
	}
	if _, err := netip.ParseAddr(data.Str("nextHopIlb")); err != nil && data.Has("nextHopIlb") {
		rule := sim.NameIn(data.Str("nextHopIlb"))
		if c.Find("compute", rule) == nil {
			return sim.NotFound("The resource '%s' was not found", rule)
		}
		data["nextHopIlb"] = sim.SelfLink(rule)
	}
	return nil
}
