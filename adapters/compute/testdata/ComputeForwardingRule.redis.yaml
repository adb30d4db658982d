given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: RedisCluster, metadata: {name: baskets}, spec: {location: europe-west1, shardCount: 1}}
  - {kind: RedisCluster, metadata: {name: prices}, spec: {location: europe-west1, shardCount: 1}}
minimal:
  spec:
    location: europe-west1
    networkRef: {name: shop}
    ipAddress: {ip: 10.0.0.8}
    target: {redisClusterServiceAttachment: {redisClusterRef: {name: baskets}}}
full:
  metadata: {labels: {tier: cache}}
  spec:
    location: europe-west1
    loadBalancingScheme: ""
    networkRef: {name: shop}
    ipAddress: {ip: 10.0.0.9}
    noAutomateDnsZone: true
    target: {redisClusterServiceAttachment: {redisClusterRef: {name: baskets}, connectionType: CONNECTION_TYPE_DISCOVERY}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {target: "*", loadBalancingScheme: null, labels: {tier: cache}}
status: {pscConnectionId: "*", pscConnectionStatus: ACCEPTED}
edit:
  spec: {allowPscGlobalAccess: true}
edited: {allowPscGlobalAccess: true}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {allowPscGlobalAccess: false}}
alternatives:
  spec.target.redisClusterServiceAttachment.redisClusterRef: {name: prices}
