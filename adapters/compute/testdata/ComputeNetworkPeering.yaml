given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeNetwork, metadata: {name: office}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeNetwork, metadata: {name: hub}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeNetworkPeering, metadata: {name: back}, spec: {networkRef: {name: hub}, peerNetworkRef: {name: shop}}}
minimal:
  spec: {networkRef: {external: shop}, peerNetworkRef: {external: office}}
full:
  spec:
    networkRef: {name: shop}
    peerNetworkRef: {name: hub}
    exportCustomRoutes: true
    importCustomRoutes: false
    exportSubnetRoutesWithPublicIp: false
    stackType: IPV4_ONLY
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project/global/networks/shop}
created: {peerings: [{name: minimal, state: INACTIVE}, {name: full, exportCustomRoutes: true, exportSubnetRoutesWithPublicIp: false}]}
status: {state: ACTIVE}
edit:
  spec: {exportCustomRoutes: false, importCustomRoutes: true}
edited: {peerings: [{name: minimal, importCustomRoutes: false}, {name: full, exportCustomRoutes: false, importCustomRoutes: true}]}
drift:
  - {call: PATCH compute.googleapis.com/compute/v1/projects/test-project/global/networks/shop/updatePeering, body: {networkPeering: {name: full, exportCustomRoutes: true}}}
remove:
  - {call: POST compute.googleapis.com/compute/v1/projects/test-project/global/networks/shop/removePeering, body: {name: full}}
deleted: {peerings: [{name: minimal}]}
