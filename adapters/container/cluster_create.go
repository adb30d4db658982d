package container

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

func createCluster(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	body := driver.Block(call.Body, "cluster")

	// The default pool starts at the control plane's version.
	driver.PutDefault(body, "initialClusterVersion", r.Want["nodeVersion"])
	if !isAutopilot(body) {
		driver.PutDefault(body, "nodeConfig", driver.JSON{"oauthScopes": defaultScopes})
		driver.PutDefault(body, "shieldedNodes.enabled", true)
		driver.PutDefault(body, "legacyAbac.enabled", false)
	}
	if r.Want["ipAllocationPolicy"] != nil {
		driver.PutDefault(body, "ipAllocationPolicy.useIpAliases", true)
	}
	if driver.Get(body, "ipAllocationPolicy.useIpAliases") == false {
		driver.PutDefault(body, "ipAllocationPolicy.useRoutes", true) // with neither, GKE picks
	}
	if driver.Get(body, ipEndpoints) != nil {
		driver.PutDefault(body, ipEndpoints+".enabled", true)
	}
	if driver.Text(body, "privateClusterConfig.masterIpv4CidrBlock") != "" {
		driver.PutDefault(body, "privateClusterConfig.enablePrivateNodes", driver.Get(body, "networkConfig.defaultEnablePrivateNodes"))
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
