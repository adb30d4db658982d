package services

import (
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	const id = `[a-zA-Z0-9_:.-]+`
	sim.Register(sim.Collection{
		API: "monitoring/v3", Name: "services", NameField: "{numberName}", IDPattern: id, MaskOptional: true,
		Prepare: func(_ *sim.Call, old, next *sim.Resource) error {
			return keepOneOf(old, next, "custom", "basicService", "appEngine", "cloudEndpoints", "cloudRun", "clusterIstio",
				"gkeNamespace", "gkeService", "gkeWorkload", "istioCanonicalService", "meshIstio")
		},
	})
	sim.Register(sim.Collection{
		API: "monitoring/v3", Name: "services.serviceLevelObjectives", NameField: "{numberName}", IDPattern: id, MaskOptional: true,
		Required:       []string{"goal", "serviceLevelIndicator"},
		GoesWithParent: true,
		Prepare:        prepareServiceLevelObjective,
	})
}

func prepareServiceLevelObjective(_ *sim.Call, old, next *sim.Resource) error {
	if goal, _ := next.Data["goal"].(float64); goal <= 0 || goal > 0.9999 {
		return sim.Invalid("The goal must be greater than 0 and at most 0.9999.")
	}
	if len(next.Data.Obj("serviceLevelIndicator")) != 1 {
		return sim.Invalid("The service level indicator must be of exactly one type.")
	}
	return keepOneOf(old, next, "calendarPeriod", "rollingPeriod")
}
