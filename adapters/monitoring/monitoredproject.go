package monitoring

import (
	"context"
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const metricsScope = "locations/global/metricsScopes/{spec.metricsScope}"

var monitoredProject = driver.Kind{
	Name:     "MonitoringMonitoredProject",
	API:      "monitoring/v1 locations.global.metricsScopes.projects MonitoredProject",
	Path:     metricsScope + "/projects/{id}",
	Parent:   "//monitoring.googleapis.com/" + metricsScope,
	Aliases:  []string{"//monitoring.googleapis.com/{live.name}"},
	Identity: map[string]string{"name": "{name}"},
	// Manifests give the scope's project alone, or a name that starts with "location" or "locations".
	Complete: func(vars driver.Vars) {
		parts := strings.Split(vars["spec.metricsScope"], driver.Segment("/metricsScopes/"))
		vars["spec.metricsScope"] = parts[len(parts)-1]
	},
	Outputs: "createTime",
	Hooks: driver.Hooks{
		Read: findInScope,
		Export: func(r *driver.Resource, obj *engine.Object) {
			obj.Spec["metricsScope"] = r.Expand(metricsScope)
		},
	},
}

// findInScope looks in the scope, which lists its projects by number.
func findInScope(ctx context.Context, r *driver.Resource) (driver.JSON, error) {
	scope, err := r.Call(ctx, driver.Call{Method: "locations.global.metricsScopes.get", Name: r.Expand(metricsScope)})
	if err != nil {
		return nil, err
	}
	number, err := r.ProjectNumber(ctx, r.Expand("{id}"))
	if err != nil {
		return nil, err
	}
	for _, project := range driver.Items(scope.Answer, "monitoredProjects") {
		if path.Base(driver.Text(project, "name")) == number {
			return project, nil
		}
	}
	return nil, nil
}
