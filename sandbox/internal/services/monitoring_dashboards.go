package services

import (
	"path"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "monitoring/v1", Name: "projects.dashboards", NameField: "{numberName}", ID: dashboardID, IDPattern: `[\w-]+`,
		Asset: "monitoring.googleapis.com/Dashboard", AssetName: "{numberName}",
		Required: []string{"displayName"},
		Defaults: dashboardDefaults(),
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			dropZeroAggregations(next.Data)
			return keepOneOf(nil, next, slices.Clone(dashboardLayouts)...)
		},
		Verbs: map[string]sim.Handler{"patch": replaceDashboard},
	})
}

var dashboardLayouts = []string{"columnLayout", "gridLayout", "mosaicLayout", "rowLayout"}

func dashboardID(c *sim.Call, data sim.Object) string {
	if name := data.Str("name"); name != "" {
		return path.Base(name)
	}
	return c.NewNumber(20)
}

func dashboardDefaults() sim.Object {
	defaults := sim.Object{}
	for _, widget := range []string{"columnLayout.columns?.widgets?.", "gridLayout.widgets?.", "mosaicLayout.tiles?.widget?.", "rowLayout.rows?.widgets?."} {
		defaults[widget+"text?.format"] = "MARKDOWN"
		defaults[widget+"text?.style"] = sim.Object{}
		defaults[widget+"xyChart.dataSets?.targetAxis"] = "Y1"
		defaults[widget+"timeSeriesTable.dataSets?.minAlignmentPeriod"] = "0s"
	}
	return defaults
}

// replaceDashboard is a patch that replaces everything, and needs the current etag.
func replaceDashboard(c *sim.Call) (sim.Object, error) {
	return c.Update(func(r *sim.Resource) error {
		if !c.Body.Has("etag") {
			return sim.Invalid("Update Dashboard should specify a non empty etag.")
		}
		if c.Body.Str("etag") != r.Data.Str("etag") {
			return c.Stale("etag")
		}
		r.Data = c.Body.Clone()
		return nil
	})
}
