given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {region: europe-west1, networkRef: {external: shop}}
full:
  spec:
    region: europe-west1
    networkRef: {name: shop}
    description: To the office
    stackType: IPV4_IPV6
    vpnInterfaces: [{id: 1, interconnectAttachmentRef: {external: line}}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  stackType: IPV4_IPV6
  vpnInterfaces: [{id: 0, ipAddress: "*"}, {id: 1, interconnectAttachment: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/interconnectAttachments/line"}]
status: {selfLink: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/vpnGateways/full"}
lacks:
  edit: A gateway cannot be changed.
  drift: A gateway cannot be changed.
