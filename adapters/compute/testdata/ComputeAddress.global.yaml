given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {location: global}
full:
  spec: {location: global, addressType: INTERNAL, purpose: VPC_PEERING, prefixLength: 20, networkRef: {name: shop}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {prefixLength: 20, purpose: VPC_PEERING, network: "https://www.googleapis.com/compute/v1/projects/test-project/global/networks/shop"}
status:
  observedState: {address: "*"}
  selfLink: https://www.googleapis.com/compute/v1/projects/test-project/global/addresses/full
edit:
  metadata: {labels: {use: databases}}
edited: {labels: {use: databases}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setLabels", body: {labelFingerprint: "{labelFingerprint}"}}
