given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: web}, spec: {region: europe-west1, ipCidrRange: 10.1.0.0/24, networkRef: {name: shop}}}
minimal:
  spec: {location: europe-west1}
full:
  metadata: {labels: {team: shop}}
  spec:
    location: europe-west1
    description: The checkout's address
    addressType: INTERNAL
    address: 10.1.0.20
    ipVersion: IPV4
    purpose: SHARED_LOADBALANCER_VIP
    subnetworkRef: {name: web}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {address: 10.1.0.20, purpose: SHARED_LOADBALANCER_VIP, labels: {team: shop}}
status:
  observedState: {address: 10.1.0.20}
  selfLink: https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/addresses/full
edit:
  metadata: {labels: {team: checkout}}
edited: {labels: {team: checkout}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setLabels", body: {labelFingerprint: "{labelFingerprint}", labels: {team: other}}}
