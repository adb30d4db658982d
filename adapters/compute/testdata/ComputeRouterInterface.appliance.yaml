given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: web}, spec: {region: europe-west1, ipCidrRange: 10.1.0.0/24, networkRef: {name: shop}}}
  - {kind: ComputeRouter, metadata: {name: edge}, spec: {region: europe-west1, networkRef: {name: shop}, bgp: {asn: 64600}}}
  - {kind: ComputeAddress, metadata: {name: first}, spec: {location: europe-west1, addressType: INTERNAL, address: 10.1.0.5, subnetworkRef: {name: web}}}
  - {kind: ComputeAddress, metadata: {name: second}, spec: {location: europe-west1, addressType: INTERNAL, address: 10.1.0.6, subnetworkRef: {name: web}}}
minimal:
  spec:
    region: europe-west1
    routerRef: {name: edge}
    subnetworkRef: {name: web}
    privateIpAddressRef: {external: projects/test-project/regions/europe-west1/addresses/first}
full:
  spec: {region: europe-west1, routerRef: {name: edge}, subnetworkRef: {name: web}, privateIpAddressRef: {name: second}, redundantInterfaceRef: {name: minimal}}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge}
created: {interfaces: [{name: minimal, privateIpAddress: 10.1.0.5}, {name: full, privateIpAddress: 10.1.0.6, redundantInterface: minimal}]}
remove:
  - {call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge, body: {interfaces: [{name: minimal, privateIpAddress: 10.1.0.5, subnetwork: regions/europe-west1/subnetworks/web}]}}
deleted: {interfaces: [{name: minimal}]}
lacks:
  edit: An appliance's interface cannot be changed.
  drift: An appliance's interface cannot be changed.
