package services

import "github.com/holdfast-gcp/holdfast/sandbox/internal/sim"

func init() {
	sim.Register(sim.Collection{
		API: "cloudbilling/v1", Name: "billingAccounts",
		Implicit: func(_ *sim.Call, id string) sim.Object { return sim.Object{"displayName": id, "open": true} },
	})
}
