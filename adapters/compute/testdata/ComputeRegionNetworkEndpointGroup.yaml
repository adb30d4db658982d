given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: back}, spec: {region: europe-west1, ipCidrRange: 10.0.0.0/24, networkRef: {name: shop}}}
minimal:
  spec: {region: europe-west1, cloudRun: {serviceRef: {external: checkout}}}
full:
  spec:
    region: europe-west1
    description: Keys, privately
    networkEndpointType: PRIVATE_SERVICE_CONNECT
    pscTargetService: europe-west1-cloudkms.googleapis.com
    networkRef: {name: shop}
    subnetworkRef: {name: back}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {pscTargetService: europe-west1-cloudkms.googleapis.com, subnetwork: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/subnetworks/back"}
status: {selfLink: "*"}
lacks:
  edit: the API cannot change a group
  drift: the API cannot change a group
