given:
  - {kind: StorageBucket, metadata: {name: pictures}}
  - {kind: StorageBucket, metadata: {name: newer-pictures}}
  - {kind: ComputeSecurityPolicy, metadata: {name: edge}, spec: {type: CLOUD_ARMOR_EDGE}}
minimal:
  spec: {bucketRef: {external: pictures}}
full:
  spec:
    bucketRef: {name: pictures}
    enableCdn: true
    compressionMode: AUTOMATIC
    edgeSecurityPolicy: projects/test-project/global/securityPolicies/edge
    cdnPolicy: {negativeCaching: true, negativeCachingPolicy: [{code: 404, ttl: 30}]}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  bucketName: pictures
  edgeSecurityPolicy: "https://www.googleapis.com/compute/v1/projects/test-project/global/securityPolicies/edge"
  cdnPolicy: {negativeCachingPolicy: [{code: 404, ttl: 30}]}
edit:
  spec:
    bucketRef: {name: newer-pictures}
    cdnPolicy: {cacheMode: FORCE_CACHE_ALL, negativeCaching: false, negativeCachingPolicy: null}
edited: {bucketName: newer-pictures, cdnPolicy: {cacheMode: FORCE_CACHE_ALL, maxTtl: null, negativeCachingPolicy: null}}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {bucketName: pictures}}
