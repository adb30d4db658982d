given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: web}, spec: {region: europe-west1, ipCidrRange: 10.1.0.0/24, networkRef: {name: shop}}}
  - {kind: ComputeSubnetwork, metadata: {name: batch}, spec: {region: europe-west1, ipCidrRange: 10.2.0.0/24, networkRef: {name: shop}}}
  - {kind: ComputeRouter, metadata: {name: edge}, spec: {region: europe-west1, networkRef: {name: shop}, bgp: {asn: 64600}}}
  - {kind: ComputeAddress, metadata: {name: first}, spec: {location: europe-west1}}
  - {kind: ComputeAddress, metadata: {name: second}, spec: {location: europe-west1}}
  - {kind: ComputeAddress, metadata: {name: partner}, spec: {location: europe-west1}}
minimal:
  spec:
    region: europe-west1
    routerRef: {external: edge}
    natIpAllocateOption: AUTO_ONLY
    sourceSubnetworkIpRangesToNat: LIST_OF_SUBNETWORKS
    subnetwork: [{subnetworkRef: {external: batch}, sourceIpRangesToNat: [ALL_IP_RANGES]}]
full:
  spec:
    region: europe-west1
    routerRef: {name: edge}
    type: PUBLIC
    natIpAllocateOption: MANUAL_ONLY
    natIps: [{name: first}]
    sourceSubnetworkIpRangesToNat: LIST_OF_SUBNETWORKS
    subnetwork: [{subnetworkRef: {name: web}, sourceIpRangesToNat: [PRIMARY_IP_RANGE]}]
    enableEndpointIndependentMapping: false
    minPortsPerVm: 128
    udpIdleTimeoutSec: 45
    logConfig: {enable: true, filter: ERRORS_ONLY}
    rules:
      - ruleNumber: 10
        description: The partner knows this address
        match: destination.ip == '198.51.100.7'
        action: {sourceNatActiveIpsRefs: [{name: partner}]}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge}
created:
  nats: [{name: minimal}, {name: full, minPortsPerVm: 128, natIps: ["https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/addresses/first"], rules: [{ruleNumber: 10}]}]
edit:
  spec: {natIps: [{name: second}], drainNatIps: [{name: first}], rules: [], minPortsPerVm: null}
edited:
  nats: [{name: minimal}, {name: full, minPortsPerVm: 128, natIps: ["https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/addresses/second"], drainNatIps: ["*"], rules: null}]
drift:
  - call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge
    body:
      nats:
        - {name: minimal, natIpAllocateOption: AUTO_ONLY, sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES}
        - {name: full, natIpAllocateOption: AUTO_ONLY, sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES, minPortsPerVm: 128}
remove:
  - call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge
    body: {nats: [{name: minimal, natIpAllocateOption: AUTO_ONLY, sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES}]}
deleted: {nats: [{name: minimal}]}
