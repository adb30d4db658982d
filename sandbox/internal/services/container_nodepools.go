package services

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "container/v1beta1", Name: "projects.locations.clusters.nodePools",
		Asset: "container.googleapis.com/NodePool", AssetName: "{private.assetName}", AuditName: "{private.assetName}",
		NameField: "{id}", IDPattern: gkeIDPattern, GoesWithParent: true,
		KeepZero: []string{"config.kubeletConfig.cpuCfsQuota", "config.linuxNodeConfig.swapConfig.enabled", "networkConfig.enablePrivateNodes"},
		Defaults: sim.Object{
			"status": "RUNNING", "management": sim.Object{"autoRepair": true, "autoUpgrade": true},
			"upgradeSettings": sim.Object{"maxSurge": 1}, "upgradeSettings.strategy": "SURGE", "maxPodsConstraint.maxPodsPerNode": "110",

			"config.machineType": "e2-medium", "config.diskSizeGb": 100, "config.diskType": "pd-balanced", "config.imageType": "COS_CONTAINERD",
			"config.serviceAccount": "default", "config.metadata.disable-legacy-endpoints": "true", "config.windowsNodeConfig": sim.Object{},
			"config.resourceLabels.goog-gke-node-pool-provisioning-model": "on-demand", "config.kubeletConfig.maxParallelImagePulls": 2,
			"config.shieldedInstanceConfig": sim.Object{"enableIntegrityMonitoring": true},
		},
		Prepare: prepareGKEPool,
		Saved:   func(c *sim.Call, _, pool *sim.Resource) { sizeGKEGroups(c, pool) },
		Deleted: func(c *sim.Call, pool *sim.Resource) {
			for _, link := range pool.Data.Strings("instanceGroupUrls") {
				if manager := c.Find("compute", sim.NameIn(link)); manager != nil {
					c.Drop(manager)
				}
			}
		},
		Verbs: map[string]sim.Handler{
			"create":         whenGKEIdle(createGKEPool),
			"delete":         whenGKEIdle(sim.Delete),
			"update":         whenGKEIdle(sim.Edit(updateGKEPool)),
			"setAutoscaling": gkeSetter("autoscaling", "autoscaling", ""),
			"setManagement":  gkeSetter("management", "management", ""),
			"setSize":        gkeSetter("initialNodeCount", "nodeCount", ""),
		},
	})
}

func createGKEPool(c *sim.Call) (sim.Object, error) {
	if cluster := c.Find(c.Service, path.Dir(c.Name)); cluster != nil && cluster.Data.Bool("autopilot.enabled") {
		return nil, sim.Invalid("Autopilot node pools cannot be accessed or modified.")
	}
	return sim.Create(c)
}

func addGKEDefaultPool(c *sim.Call, old, cluster *sim.Resource) {
	if old != nil {
		return
	}
	pool := c.New(c.Service, cluster.Name+"/nodePools/default-pool", sim.Object{
		"config": cluster.Private["defaultPool"], "initialNodeCount": cluster.Data["initialNodeCount"],
	})
	completeGKEPool(cluster, pool)
	c.Save(pool)
}

func prepareGKEPool(c *sim.Call, _, next *sim.Resource) error {
	data, cluster := next.Data, c.Find(c.Service, next.Parent())
	master := cluster.Data.Str("currentMasterVersion")
	version, err := gkeVersion(data.Str("version"), master)
	swap, scaling := data.Obj("config.linuxNodeConfig.swapConfig"), data.Obj("autoscaling")
	profiles := slices.DeleteFunc([]string{"bootDiskProfile", "dedicatedLocalSsdProfile", "ephemeralLocalSsdProfile"}, func(p string) bool { return !swap.Has(p) })
	switch {
	case err != nil:
		return err
	case gkeMinor(version) > gkeMinor(master):
		return sim.Invalid("Node version %q must not have a greater minor version than master version %q.", version, master)
	case scaling.Has("maxNodeCount") && scaling.Has("totalMaxNodeCount"):
		return sim.Invalid("The limits per zone and the total limits are mutually exclusive.")
	case scaling.Bool("enabled") == (scaling.Int("maxNodeCount")+scaling.Int("totalMaxNodeCount") == 0):
		return sim.Invalid("Autoscaling must have a maximum if, and only if, it is enabled.")
	case len(profiles) > 1 || len(profiles) > 0 && !swap.Bool("enabled"):
		return sim.Invalid("Swap takes one profile, and only while it is enabled.")
	}
	data.Set("version", version)
	completeGKEPool(cluster, next)
	return checkGKEUpgradeSettings(data.Obj("upgradeSettings"))
}

func checkGKEUpgradeSettings(settings sim.Object) error {
	switch rollout := settings.Obj("blueGreenSettings.standardRolloutPolicy"); {
	case rollout.Has("batchNodeCount") && rollout.Has("batchPercentage"):
		return sim.Invalid("Only one of batch_node_count and batch_percentage can be set.")
	case settings.Str("strategy") == "BLUE_GREEN" && (settings.Has("maxSurge") || settings.Has("maxUnavailable")):
		return sim.Invalid("Surge settings do not apply to the BLUE_GREEN strategy.")
	}
	return nil
}

// completeGKEPool adds what a pool takes from its cluster, and what GKE puts on its nodes.
func completeGKEPool(cluster, pool *sim.Resource) {
	data, config := pool.Data, pool.Data.Obj("config")
	pool.Private["assetName"] = gkeAssetName(pool.Name)
	data.Set("selfLink", gkeRoot+gkeAssetName(pool.Name))
	data.Default("version", cluster.Data["currentMasterVersion"])
	data.Default("locations", cluster.Data["locations"])
	data.Default("networkConfig.subnetwork", cluster.Private["subnetwork"])
	if data.Bool("autoscaling.enabled") {
		data.Default("autoscaling.locationPolicy", "BALANCED")
	}
	config.Set("imageType", strings.ToUpper(config.Str("imageType")))

	scopes := config.Strings("oauthScopes")
	if !slices.Contains(scopes, "https://www.googleapis.com/auth/cloud-platform") {
		scopes = append(scopes, "https://www.googleapis.com/auth/logging.write", "https://www.googleapis.com/auth/monitoring")
	}
	config.Set("oauthScopes", slices.Compact(slices.Sorted(slices.Values(scopes))))
	const gpuTaint = "nvidia.com/gpu"
	if config.Has("accelerators") && !slices.ContainsFunc(config.Objects("taints"), func(t sim.Object) bool { return t["key"] == gpuTaint }) {
		config.Set("taints", append(config.List("taints"), sim.Object{"key": gpuTaint, "value": "present", "effect": "NO_SCHEDULE"}))
	}

	var managers []string
	for _, zone := range data.Strings("locations") {
		managers = append(managers, sim.SelfLink("projects/"+pool.Project+"/zones/"+zone+"/instanceGroupManagers/gke-"+cluster.ID()+"-"+pool.ID()+"-grp"))
	}
	data.Set("instanceGroupUrls", managers)
}

// sizeGKEGroups keeps the managed instance groups, which alone tell a pool's size.
func sizeGKEGroups(c *sim.Call, pool *sim.Resource) {
	for _, link := range pool.Data.Strings("instanceGroupUrls") {
		c.Put("compute", sim.NameIn(link), sim.Object{
			"targetSize": pool.Data.Int("initialNodeCount"), "instanceGroup": strings.Replace(link, "/instanceGroupManagers/", "/instanceGroups/", 1),
		})
	}
}

// gkePoolFields gives the part of a pool that each field of an update replaces,
// where that is not the field of the same name in its config.
var gkePoolFields = map[string]string{
	"nodeVersion": "version", "locations": "locations", "upgradeSettings": "upgradeSettings", "queuedProvisioning": "queuedProvisioning",
}

func updateGKEPool(c *sim.Call, data sim.Object) error {
	if etag := c.Body.Str("etag"); etag != "" && etag != data.Str("etag") {
		return c.Stale("etag")
	}
	changed := false
	for field, value := range c.Body {
		switch field {
		case "name", "etag", "projectId", "zone", "clusterId", "nodePoolId":
			continue
		case "labels", "resourceLabels":
			value = c.Body.Get(field + ".labels")
		case "tags", "taints":
			value = c.Body.Get(field + "." + field)
		case "diskSizeGb":
			value, _ = strconv.Atoi(c.Body.Str(field)) // the tables have checked it
		}
		if changed = true; field == "nodeNetworkConfig" {
			data.Set("networkConfig.enablePrivateNodes", c.Body.Get(field+".enablePrivateNodes"))
		} else {
			data.Set(cmp.Or(gkePoolFields[field], "config."+field), value)
		}
	}
	if !changed {
		return sim.Invalid("At least one field to update must be specified.")
	}
	return nil
}
