given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {region: europe-west1, networkRef: {name: shop}}
full:
  spec:
    region: europe-west1
    networkRef: {name: shop}
    description: To the office
    encryptedInterconnectRouter: false
    bgp:
      asn: 4200000001
      keepaliveInterval: 30
      advertiseMode: CUSTOM
      advertisedGroups: [ALL_SUBNETS]
      advertisedIpRanges: [{range: 10.9.0.0/16, description: Databases}, {range: 10.8.0.1}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {bgp: {asn: 4200000001, advertiseMode: CUSTOM, advertisedIpRanges: [{range: 10.9.0.0/16}, {range: 10.8.0.1}]}}
status: {selfLink: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/routers/full"}
edit:
  spec: {bgp: {advertiseMode: DEFAULT, advertisedGroups: null, advertisedIpRanges: null}}
edited: {bgp: {advertiseMode: DEFAULT, keepaliveInterval: 30, advertisedGroups: null, advertisedIpRanges: null}}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {bgp: {advertiseMode: CUSTOM, advertisedIpRanges: [{range: 0.0.0.0/0}]}}}
