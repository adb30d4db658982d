given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeRouter, metadata: {name: edge}, spec: {region: europe-west1, networkRef: {name: shop}, bgp: {asn: 64600}}}
  - {kind: ComputeVPNGateway, metadata: {name: cloud}, spec: {region: europe-west1, networkRef: {name: shop}}}
  - kind: ComputeExternalVPNGateway
    metadata: {name: office}
    spec: {redundancyType: TWO_IPS_REDUNDANCY, interface: [{id: 0, ipAddress: 203.0.113.1}, {id: 1, ipAddress: 203.0.113.2}]}
  - kind: ComputeVPNTunnel
    metadata: {name: first}
    spec:
      region: europe-west1
      routerRef: {name: edge}
      vpnGatewayRef: {name: cloud}
      peerExternalGatewayRef: {name: office}
      sharedSecret: {value: correct-horse}
      vpnGatewayInterface: 0
      peerExternalGatewayInterface: 0
  - kind: ComputeVPNTunnel
    metadata: {name: second}
    spec:
      region: europe-west1
      routerRef: {name: edge}
      vpnGatewayRef: {name: cloud}
      peerExternalGatewayRef: {name: office}
      sharedSecret: {value: correct-horse}
      vpnGatewayInterface: 1
      peerExternalGatewayInterface: 1
minimal:
  spec: {region: europe-west1, routerRef: {external: edge}, ipRange: 169.254.10.1/30}
full:
  spec: {region: europe-west1, routerRef: {name: edge}, ipRange: 169.254.20.1/30, vpnTunnelRef: {name: first}}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge}
created: {interfaces: [{name: minimal}, {name: full, linkedVpnTunnel: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/vpnTunnels/first"}]}
edit:
  spec: {vpnTunnelRef: {name: second}}
edited: {interfaces: [{name: minimal}, {name: full, linkedVpnTunnel: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/vpnTunnels/second"}]}
drift:
  - {call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge, body: {interfaces: [{name: minimal, ipRange: 169.254.10.1/30}, {name: full, ipRange: 169.254.20.1/30}]}}
remove:
  - {call: PATCH compute.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/edge, body: {interfaces: [{name: minimal, ipRange: 169.254.10.1/30}]}}
deleted: {interfaces: [{name: minimal}]}
