given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeNetwork, metadata: {name: office}, spec: {autoCreateSubnetworks: false}}
  - kind: ComputeAddress
    metadata: {name: databases}
    spec: {location: global, addressType: INTERNAL, purpose: VPC_PEERING, prefixLength: 20, networkRef: {name: shop}}
  - kind: ComputeAddress
    metadata: {name: caches}
    spec: {location: global, addressType: INTERNAL, purpose: VPC_PEERING, prefixLength: 24, networkRef: {name: shop}}
  - kind: ComputeAddress
    metadata: {name: office}
    spec: {location: global, addressType: INTERNAL, purpose: VPC_PEERING, prefixLength: 24, networkRef: {name: office}}
minimal:
  spec: {service: servicenetworking.googleapis.com, networkRef: {external: office}, reservedPeeringRanges: [{external: office}]}
full:
  spec: {service: servicenetworking.googleapis.com, networkRef: {name: shop}, reservedPeeringRanges: [{name: databases}]}
read: {call: "GET servicenetworking.googleapis.com/v1/services/servicenetworking.googleapis.com/connections?network=projects/248508250253/global/networks/shop"}
created: {connections: [{reservedPeeringRanges: [databases]}]}
status: {peering: servicenetworking-googleapis-com}
edit:
  spec: {reservedPeeringRanges: [{name: caches}, {name: databases}]}
edited: {connections: [{reservedPeeringRanges: [databases, caches]}]}
drift:
  - call: PATCH servicenetworking.googleapis.com/v1/services/servicenetworking.googleapis.com/connections/-?force=true
    body: {network: projects/248508250253/global/networks/shop, reservedPeeringRanges: [caches]}
remove:
  - {call: POST compute.googleapis.com/compute/v1/projects/test-project/global/networks/shop/removePeering, body: {name: servicenetworking-googleapis-com}}
deleted: {connections: null}
