package services

import (
	"net/netip"
	"path"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const redisID = `[a-z]([-a-z0-9]{0,38}[a-z0-9])?`

func init() {
	sim.Register(sim.Collection{
		API: "redis/v1", Name: "projects.locations.instances", IDPattern: redisID,
		Asset:    "redis.googleapis.com/Instance",
		Required: []string{"tier", "memorySizeGb"},
		Immutable: []string{
			"tier", "redisVersion", "locationId", "alternativeLocationId", "reservedIpRange",
			"authorizedNetwork", "connectMode", "customerManagedKey", "transitEncryptionMode",
		},
		Defaults: sim.Object{
			"state": "READY", "host": "10.90.0.3", "port": 6379, "redisVersion": "REDIS_7_0", "connectMode": "DIRECT_PEERING",
			"readReplicasMode": "READ_REPLICAS_DISABLED", "transitEncryptionMode": "DISABLED", "persistenceConfig.persistenceMode": "DISABLED",
			"maintenancePolicy.weeklyMaintenanceWindow?.duration": "3600s",
		},
		Refs:    []sim.Ref{{Field: "authorizedNetwork", Service: "compute"}},
		Prepare: prepareRedisInstance,
		Render:  showRedisUpdating,
		Verbs: map[string]sim.Handler{
			"patch": whenRedisIdle(sim.Patch), "delete": whenRedisIdle(sim.Delete),
			"upgrade": whenRedisIdle(sim.Edit(upgradeRedis)), "getAuthString": redisAuthString,
		},
	})
}

func showRedisUpdating(c *sim.Call, r *sim.Resource, view sim.Object) {
	if c.Busy(r.Name) {
		view["state"] = "UPDATING"
	}
}

func whenRedisIdle(next sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		if c.Busy(c.Name) {
			return nil, sim.Precondition("Unable to queue the operation: another is running on %s.", c.Name)
		}
		return next(c)
	}
}

func prepareRedisInstance(c *sim.Call, old, next *sim.Resource) error {
	data, region := next.Data, path.Base(next.Parent())
	replicated, readable := data.Str("tier") == "STANDARD_HA", data.Str("readReplicasMode") == "READ_REPLICAS_ENABLED"
	switch {
	case !replicated && (readable || data.Has("replicaCount") || data.Has("alternativeLocationId")):
		return sim.Invalid("Replicas need the STANDARD_HA tier.")
	case !readable && data.Int("replicaCount") > 1:
		return sim.Invalid("The replica count must be 1 unless read replicas are enabled.")
	case readable && old != nil && old.Data.Str("readReplicasMode") != "READ_REPLICAS_ENABLED" && !data.Has("secondaryIpRange"):
		return sim.Invalid("A secondary IP range is required to enable read replicas on an existing instance.")
	}

	data.Default("authorizedNetwork", "projects/"+next.Project+"/global/networks/default")
	data["authorizedNetwork"] = sim.NameIn(data.Str("authorizedNetwork"))
	data.Default("locationId", region+"-a")
	data["currentLocationId"] = data["locationId"]
	data["persistenceIamIdentity"] = "serviceAccount:service-" + c.ProjectNumber(next.Project) + "@cloud-redis.iam.gserviceaccount.com"
	if _, err := netip.ParsePrefix(data.Str("reservedIpRange")); err != nil {
		data["reservedIpRange"] = "10.90.0.0/29"
	}
	if _, err := netip.ParsePrefix(data.Str("secondaryIpRange")); err != nil && data.Has("secondaryIpRange") {
		data["secondaryIpRange"] = "10.90.1.0/28"
	}
	if readable {
		data.Default("replicaCount", 2)
		data["readEndpoint"], data["readEndpointPort"] = "10.90.0.5", 6379
	} else if replicated {
		data.Default("replicaCount", 1)
	}
	var nodes []any
	for i := range data.Int("replicaCount") + 1 {
		nodes = append(nodes, sim.Object{"id": "node-" + strconv.FormatInt(i, 10), "zone": data["locationId"]})
	}
	data["nodes"] = nodes
	if data.Has("maintenancePolicy") {
		data.Default("maintenancePolicy.createTime", sim.Now())
	}

	// Turning AUTH off and on again gives a new string.
	if !data.Bool("authEnabled") {
		next.Private = sim.Object{}
	} else if !next.Private.Has("authString") {
		next.Private = sim.Object{"authString": c.NewNumber(32)}
	}
	return nil
}

func upgradeRedis(c *sim.Call, data sim.Object) error {
	version := c.Body.Str("redisVersion")
	if version <= data.Str("redisVersion") {
		return sim.Invalid("Cannot upgrade from %s to %q: the version must be newer.", data.Str("redisVersion"), version)
	}
	data["redisVersion"] = version
	return nil
}

func redisAuthString(c *sim.Call) (sim.Object, error) {
	c.Name = strings.TrimSuffix(c.Name, "/authString")
	r, err := c.Target()
	if err != nil {
		return nil, err
	}
	return r.Private.Clone(), nil
}
