given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeHealthCheck, metadata: {name: alive}, spec: {location: europe-west1, tcpHealthCheck: {port: 5432}}}
minimal:
  spec: {location: europe-west1, loadBalancingScheme: INTERNAL_MANAGED, circuitBreakers: {connectTimeout: {seconds: 3}}}
full:
  spec:
    location: europe-west1
    loadBalancingScheme: INTERNAL
    protocol: TCP
    networkRef: {name: shop}
    healthChecks: [{healthCheckRef: {external: alive}}]
    backend: [{group: {instanceGroupRef: {external: projects/test-project/regions/europe-west1/instanceGroups/databases}}}]
    failoverPolicy: {failoverRatio: 0.3}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {region: "*", backends: [{balancingMode: CONNECTION}], healthChecks: ["https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/healthChecks/alive"]}
edit:
  spec: {sessionAffinity: CLIENT_IP, subsetting: {policy: CONSISTENT_HASH_SUBSETTING}}
edited: {sessionAffinity: CLIENT_IP, subsetting: {policy: CONSISTENT_HASH_SUBSETTING}, backends: [{balancingMode: CONNECTION}]}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {fingerprint: "{fingerprint}", sessionAffinity: NONE}}
