given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {location: europe-west1, shardCount: 1, pscConfigs: [{networkRef: {external: shop}}]}
full:
  spec:
    projectRef: {external: test-project}
    location: europe-west1
    shardCount: 3
    replicaCount: 1
    nodeType: REDIS_STANDARD_SMALL
    pscConfigs: [{networkRef: {name: shop}}]
    authorizationMode: AUTH_MODE_IAM_AUTH
    deletionProtectionEnabled: true
    zoneDistributionConfig: {mode: SINGLE_ZONE, zone: europe-west1-b}
    persistenceConfig: {mode: AOF, aofConfig: {appendFsync: EVERYSEC}}
    automatedBackupConfig: {automatedBackupMode: ENABLED, fixedFrequencySchedule: {startTime: {hours: 0}}, retention: 86400s}
    maintenancePolicy: {weeklyMaintenanceWindow: [{day: SUNDAY, startTime: {hours: 3}}]}
    crossClusterReplicationConfig: {clusterRole: NONE}
read: {call: "GET redis.googleapis.com/v1/{name}"}
created: {shardCount: 3, replicaCount: 1, discoveryEndpoints: [{pscConfig: {network: projects/test-project/global/networks/shop}}]}
status: {externalRef: "{name}", observedState: {state: ACTIVE, pscConnections: [{projectID: test-project}]}}
edit:
  spec: {shardCount: 5, replicaCount: 0, deletionProtectionEnabled: false, redisConfigs: {maxmemory-policy: noeviction}}
edited: {shardCount: 5, replicaCount: 0, deletionProtectionEnabled: false, redisConfigs: {maxmemory-policy: noeviction}}
drift:
  - {call: "PATCH redis.googleapis.com/v1/{name}?updateMask=replicaCount", body: {replicaCount: 2}}
again:
  spec: {deletionProtectionEnabled: false}
