package serviceusage

import (
	"context"
	"net/url"
	"time"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var service = driver.Kind{
	Name:       "Service",
	API:        "serviceusage/v1 services",
	Path:       "projects/{project}/services/{id}",
	Asset:      "serviceusage.googleapis.com/Service",
	Aliases:    []string{"//serviceusage.googleapis.com/projects/{projectNumber}/services/{id}"},
	Parent:     "//serviceusage.googleapis.com/projects/{project}/services",
	Interval:   time.Hour,
	Settle:     30 * time.Second,
	Directives: map[string]bool{"disable-on-destroy": true, "disable-dependent-services": false},
	Fields:     driver.Fields{"projectRef": driver.ProjectRef},
	Hooks: driver.Hooks{
		Gone:  func(live driver.JSON) bool { return live["state"] != "ENABLED" },
		List:  listEnabled,
		Batch: &driver.Batch{Read: readServices, Write: writeServices},
		Claim: func(r *driver.Resource, claim *engine.Claim) {
			// A call enables twenty, or disables one.
			claim.Merged, claim.MostMerged = r.Goal != engine.Remove, 20
		},
		Plan: func(ctx context.Context, r *driver.Resource, plan *engine.Plan) error {
			if r.Directive("disable-on-destroy") {
				return nil
			}
			return driver.KeepOnDelete(ctx, r, plan)
		},
	},
}

func listEnabled(ctx context.Context, r *driver.Resource) (map[engine.Name]driver.JSON, error) {
	enabled, err := r.List(ctx, driver.Call{Method: "list", Query: url.Values{
		"filter": {"state:ENABLED"}, "pageSize": {"200"},
		"fields": {"services(name,state),nextPageToken"}, // not the configurations, which are large
	}})
	return r.ByName(enabled), err
}

// readServices prefers the list: a get of a misspelt service is refused, which
// would hold up the rest of the batch, and its own removal.
func readServices(ctx context.Context, batch []*driver.Resource) ([]driver.JSON, error) {
	enabled, err := listEnabled(ctx, batch[0])
	refused := engine.ClassOf(err) == engine.Denied || engine.ClassOf(err) == engine.NotFound
	lives := make([]driver.JSON, len(batch))
	for i, r := range batch {
		if lives[i] = enabled[r.FullName()]; refused {
			lives[i], err = r.Get(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return lives, nil
}

func writeServices(ctx context.Context, batch []*driver.Resource) (driver.Result, error) {
	r := batch[0]
	switch {
	case r.Action == engine.Delete:
		return r.Call(ctx, driver.Call{Method: "disable", Body: driver.JSON{"disableDependentServices": r.Directive("disable-dependent-services")}})
	case len(batch) == 1:
		return r.Call(ctx, driver.Call{Method: "enable", Body: driver.JSON{}})
	}
	ids := make([]any, len(batch))
	for i, member := range batch {
		ids[i] = member.Expand("{id}")
	}
	return r.Call(ctx, driver.Call{Method: "batchEnable", Body: driver.JSON{"serviceIds": ids}})
}
