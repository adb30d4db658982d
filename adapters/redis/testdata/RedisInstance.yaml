given:
  - {kind: ComputeNetwork, metadata: {name: default}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {region: europe-west1, memorySizeGb: 1}
full:
  spec:
    region: europe-west1
    memorySizeGb: 5
    tier: STANDARD_HA
    displayName: Sessions
    redisVersion: REDIS_6_X
    authEnabled: true
    authorizedNetworkRef: {name: shop}
    connectMode: PRIVATE_SERVICE_ACCESS
    reservedIpRange: managed-services
    locationId: europe-west1-b
    alternativeLocationId: europe-west1-c
    redisConfigs: {maxmemory-policy: allkeys-lru}
    persistenceConfig: {persistenceMode: RDB, rdbSnapshotPeriod: SIX_HOURS}
    maintenancePolicy:
      weeklyMaintenanceWindow: [{day: SUNDAY, startTime: {hours: 0, minutes: 0}, duration: 3600s}]
read: {call: "GET redis.googleapis.com/v1/{name}"}
created: {redisVersion: REDIS_6_X, authEnabled: true, authorizedNetwork: projects/test-project/global/networks/shop}
status: {host: "*", port: 6379, nodes: [{id: node-0}, {id: node-1}], observedState: null}
edit:
  spec:
    redisVersion: REDIS_7_2
    memorySizeGb: 8
    readReplicasMode: READ_REPLICAS_ENABLED
    replicaCount: 3
    secondaryIpRange: auto
    persistenceConfig: {}
edited: {redisVersion: REDIS_7_2, memorySizeGb: 8, replicaCount: 3, persistenceConfig: {persistenceMode: DISABLED}}
drift:
  - {call: "PATCH redis.googleapis.com/v1/{name}?updateMask=memorySizeGb", body: {memorySizeGb: 6}}
