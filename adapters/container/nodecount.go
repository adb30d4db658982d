package container

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

func isAutoscaled(pool driver.JSON) bool { return driver.Get(pool, "autoscaling.enabled") == true }

// managesSize reports whether the spec asks for a fixed number of nodes.
func managesSize(r *driver.Resource) bool { return r.Want["nodeCount"] != nil && !isAutoscaled(r.Want) }

func claimSize(r *driver.Resource, claim *engine.Claim) {
	if managesSize(r) {
		claim.Collection = "" // a list of pools lacks their sizes
	}
}

// staleCount is the note on a pool whose nodeCount the autoscaler has overruled.
// Such a count stays stale when autoscaling is switched off, until it is edited.
func staleCount(r *driver.Resource) string {
	return "autoscaled from " + driver.Text(r.Object.Spec, "nodeCount")
}

func noteStaleCount(_ context.Context, r *driver.Resource, plan *engine.Plan) error {
	if r.Object.Spec["nodeCount"] != nil && (isAutoscaled(r.Live) || isAutoscaled(r.Want) || r.Terms.Note == staleCount(r)) {
		plan.Note = staleCount(r)
	}
	return nil
}

// readPool adds the number of nodes in a zone, which only the instance groups know.
// It adds none while GKE decides the number: under autoscaling, or during an upgrade.
func readPool(ctx context.Context, r *driver.Resource) (driver.JSON, error) {
	live, err := r.Get(ctx)
	managers := driver.Elements(live, "instanceGroupUrls")
	if err != nil || !managesSize(r) || len(managers) == 0 || isAutoscaled(live) || live["status"] == "RECONCILING" {
		return live, err
	}
	total := 0
	for _, link := range managers {
		_, name, _ := strings.Cut(link.(string), "/projects/")
		manager, err := r.Call(ctx, driver.Call{Method: "compute/v1 instanceGroupManagers.get", Name: "projects/" + name})
		if engine.ClassOf(err) == engine.NotFound {
			// As it is, this would say that the pool is gone.
			return nil, engine.Errorf(engine.Transient, "the pool's instance group %s is missing", link)
		} else if err != nil {
			return nil, fmt.Errorf("reading the pool's size: %w", err)
		}
		size, _ := strconv.Atoi(driver.Text(manager.Answer, "targetSize")) // absent when 0
		total += size
	}
	live["nodeCount"] = int64(total / len(managers))
	return live, nil
}
