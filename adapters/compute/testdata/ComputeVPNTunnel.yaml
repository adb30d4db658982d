secrets:
  tunnel: {key: battery-staple}
given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeRouter, metadata: {name: edge}, spec: {region: europe-west1, networkRef: {name: shop}, bgp: {asn: 64600}}}
  - {kind: ComputeVPNGateway, metadata: {name: cloud}, spec: {region: europe-west1, networkRef: {name: shop}}}
  - kind: ComputeExternalVPNGateway
    metadata: {name: office}
    spec: {redundancyType: TWO_IPS_REDUNDANCY, interface: [{id: 0, ipAddress: 203.0.113.1}, {id: 1, ipAddress: 203.0.113.2}]}
minimal:
  spec:
    region: europe-west1
    targetVPNGatewayRef: {external: classic}
    peerIp: 203.0.113.50
    localTrafficSelector: [10.1.0.0/24]
    sharedSecret: {value: correct-horse}
full:
  metadata: {labels: {site: office}}
  spec:
    region: europe-west1
    description: To the office
    ikeVersion: 2
    routerRef: {name: edge}
    vpnGatewayRef: {name: cloud}
    vpnGatewayInterface: 0
    peerExternalGatewayRef: {name: office}
    peerExternalGatewayInterface: 0
    sharedSecret: {valueFrom: {secretKeyRef: {name: tunnel, key: key}}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {labels: {site: office}, vpnGatewayInterface: 0, peerIp: 203.0.113.1, sharedSecretHash: "*"}
status: {tunnelId: "*", detailedStatus: "*", sharedSecretHash: null}
edit:
  metadata: {labels: {site: harbour}}
edited: {labels: {site: harbour}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setLabels", body: {labelFingerprint: "{labelFingerprint}", labels: {site: other}}}
lacks:
  export: A manifest needs the shared secret, which cannot be read back.
