given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeRouter, metadata: {name: edge}, spec: {region: europe-west1, networkRef: {name: shop}, bgp: {asn: 64600}}}
  - {kind: ComputeRouterInterface, metadata: {name: first}, spec: {region: europe-west1, routerRef: {name: edge}, ipRange: 169.254.10.1/30}}
  - {kind: ComputeRouterInterface, metadata: {name: second}, spec: {region: europe-west1, routerRef: {name: edge}, ipRange: 169.254.20.1/30}}
minimal:
  spec: {region: europe-west1, routerRef: {external: edge}, routerInterfaceRef: {external: first}, peerAsn: 64700}
full:
  spec:
    region: europe-west1
    routerRef: {name: edge}
    routerInterfaceRef: {name: second}
    peerAsn: 64701
    ipAddress: {external: 169.254.20.1}
    peerIpAddress: 169.254.20.2
    enable: true
    advertisedRoutePriority: 0
    advertiseMode: CUSTOM
    advertisedGroups: [ALL_SUBNETS]
    advertisedIpRanges: [{range: 10.9.0.0/16, description: Databases}]
    bfd: {sessionInitializationMode: ACTIVE, multiplier: 6}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge}
created: {bgpPeers: [{name: minimal}, {name: full, interfaceName: second, enable: "TRUE", advertisedRoutePriority: 0, bfd: {multiplier: 6}}]}
status: {managementType: MANAGED_BY_USER}
edit:
  spec: {enable: false, advertisedIpRanges: []}
edited: {bgpPeers: [{name: minimal}, {name: full, enable: "FALSE", advertisedRoutePriority: 0, advertisedIpRanges: null}]}
drift:
  - call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge
    body: {bgpPeers: [{name: minimal, interfaceName: first, peerAsn: 64700}, {name: full, interfaceName: second, peerAsn: 64701}]}
remove:
  - {call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge, body: {bgpPeers: [{name: minimal, interfaceName: first, peerAsn: 64700}]}}
deleted: {bgpPeers: [{name: minimal}], interfaces: [{name: first}, {name: second}]}
