package container

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

func createCluster(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	body := blockAt(call.Body, "cluster")
	fill := func(path string, value any) {
		if value != nil && driver.Get(body, path) == nil {
			driver.Put(body, path, value)
		}
	}

	// The default pool starts at the control plane's version.
	fill("initialClusterVersion", r.Want["nodeVersion"])
	if !isAutopilot(body) {
		fill("nodeConfig", driver.JSON{"oauthScopes": defaultScopes})
		fill("shieldedNodes.enabled", true)
		fill("legacyAbac.enabled", false)
	}
	if r.Want["ipAllocationPolicy"] != nil {
		fill("ipAllocationPolicy.useIpAliases", true)
	}
	if driver.Get(body, "ipAllocationPolicy.useIpAliases") == false {
		fill("ipAllocationPolicy.useRoutes", true) // with neither, GKE picks
	}
	if driver.Get(body, ipEndpoints) != nil {
		fill(ipEndpoints+".enabled", true)
	}
	if driver.Text(body, "privateClusterConfig.masterIpv4CidrBlock") != "" {
		fill("privateClusterConfig.enablePrivateNodes", driver.Get(body, "networkConfig.defaultEnablePrivateNodes"))
	}
	return r.Call(ctx, call)
}

// dropDefaultPool runs only on a cluster that holdfast has just created, so it never takes a pool that is in use.
func dropDefaultPool(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	if defaultPoolOf(r.Live) == nil {
		return driver.Result{}, nil
	}
	return r.Call(ctx, driver.Call{Method: nodePools + ".delete", Name: r.Name() + "/nodePools/" + defaultPool})
}
