given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {networkRef: {name: shop}, destRange: 192.168.0.0/16, nextHopILBRef: {external: 10.1.0.9}}
full:
  spec:
    networkRef: {name: shop}
    description: The way out for tagged machines
    destRange: 0.0.0.0/0
    priority: 0
    tags: [web, batch]
    nextHopGateway: default-internet-gateway
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {priority: 0, tags: [web, batch], nextHopGateway: "https://www.googleapis.com/compute/v1/projects/test-project/global/gateways/default-internet-gateway"}
status: {selfLink: "https://www.googleapis.com/compute/v1/projects/test-project/global/routes/full"}
lacks:
  edit: A route cannot be changed.
  drift: A route cannot be changed.
