package services

import (
	"path"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const redisReplication = "crossClusterReplicationConfig"

func init() {
	sim.Register(sim.Collection{
		API: "redis/v1", Name: "projects.locations.clusters", IDPattern: `[a-z]([-a-z0-9]{0,61}[a-z0-9])?`,
		Asset: "redis.googleapis.com/Cluster", AssetLacks: []string{"nodeType", "pscConfigs", "persistenceConfig"},
		Required:  []string{"shardCount"},
		Immutable: []string{"authorizationMode", "transitEncryptionMode", "zoneDistributionConfig", "kmsKey", "pscConfigs"},
		InputOnly: []string{"pscConfigs"},
		// Documented as output-only, and yet how replication is set up.
		Writable: []string{redisReplication + ".clusterRole", redisReplication + ".primaryCluster.cluster", redisReplication + ".secondaryClusters.cluster"},
		KeepZero: []string{"replicaCount", "deletionProtectionEnabled"},
		Defaults: sim.Object{
			"state": "ACTIVE", "nodeType": "REDIS_HIGHMEM_MEDIUM", "replicaCount": 0, "deletionProtectionEnabled": false,
			"authorizationMode": "AUTH_MODE_DISABLED", "transitEncryptionMode": "TRANSIT_ENCRYPTION_MODE_DISABLED",
			"automatedBackupConfig.automatedBackupMode": "DISABLED", "persistenceConfig.mode": "DISABLED",
			"zoneDistributionConfig.mode": "MULTI_ZONE", "encryptionInfo.encryptionType": "GOOGLE_DEFAULT_ENCRYPTION",
		},
		Refs: []sim.Ref{
			{Field: "pscConfigs.network", Service: "compute"},
			{Field: redisReplication + ".primaryCluster.cluster"},
			{Field: redisReplication + ".secondaryClusters.cluster", Weak: true},
		},
		Prepare: prepareRedisCluster, Render: showRedisUpdating, Saved: updateRedisPeers,
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Bool("deletionProtectionEnabled") {
				return sim.Precondition("The cluster is deletion protected. Disable deletion protection to delete it.")
			}
			return nil
		},
		Verbs: map[string]sim.Handler{"patch": whenRedisIdle(sim.Patch), "delete": whenRedisIdle(sim.Delete)},
	})
}

func prepareRedisCluster(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	config := data.Obj(redisReplication)
	role := config.Str("clusterRole")
	if config.Has("primaryCluster") != (role == "SECONDARY") || config.Has("secondaryClusters") && role != "PRIMARY" {
		return sim.Invalid("A secondary cluster names its primary, and only a primary cluster names secondaries.")
	}
	data["sizeGb"], data["preciseSizeGb"] = 13*data.Int("shardCount"), 13*data.Int("shardCount")
	if old != nil {
		return nil
	}
	attachment := c.Expand("projects/{number}/regions/"+path.Base(next.Parent())+"/serviceAttachments/gcp-memorystore-auto-{id}-psc-sa", next)
	data.Set("pscServiceAttachments", []sim.Object{
		{"connectionType": "CONNECTION_TYPE_DISCOVERY", "serviceAttachment": attachment}, {"serviceAttachment": attachment + "-2"},
	})
	for _, psc := range data.Objects("pscConfigs") {
		data["discoveryEndpoints"] = []any{sim.Object{"address": "10.91.0.2", "port": 6379, "pscConfig": psc}}
		data["pscConnections"] = []any{sim.Object{
			"address": "10.91.0.2", "network": psc["network"], "projectId": next.Project, "pscConnectionId": c.NewNumber(17),
		}}
	}
	return nil
}

// updateRedisPeers makes the other end of a replication agree: a primary gains
// the secondary that names it, and follows the one that a switchover promotes.
func updateRedisPeers(c *sim.Call, _, next *sim.Resource) {
	self := sim.Object{"cluster": next.Name}
	config := next.Data.Obj(redisReplication)
	if primary := c.Find("redis", config.Str("primaryCluster.cluster")); primary != nil {
		known := primary.Data.Objects(redisReplication + ".secondaryClusters")
		if !slices.ContainsFunc(known, func(o sim.Object) bool { return o.Str("cluster") == next.Name }) {
			primary = primary.Clone()
			primary.Data.Set(redisReplication, sim.Object{"clusterRole": "PRIMARY", "secondaryClusters": append(known, self)})
			c.Save(primary)
		}
	}
	for _, named := range config.Objects("secondaryClusters") {
		if peer := c.Find("redis", named.Str("cluster")); peer != nil && peer.Data.Str(redisReplication+".primaryCluster.cluster") != next.Name {
			peer = peer.Clone()
			peer.Data.Set(redisReplication, sim.Object{"clusterRole": "SECONDARY", "primaryCluster": self})
			c.Save(peer)
		}
	}
}
