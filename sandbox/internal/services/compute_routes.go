package services

import "github.com/holdfast-gcp/holdfast/sandbox/internal/sim"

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
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Has("nextHopNetwork") {
				return sim.Invalid("The local route '%s' cannot be deleted.", r.Name)
			}
			return nil
		},
	})
}
