given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: back}, spec: {region: europe-west1, ipCidrRange: 10.0.0.0/24, networkRef: {name: shop}}}
  - {kind: ComputeBackendService, metadata: {name: database}, spec: {location: europe-west1, loadBalancingScheme: INTERNAL}}
  - {kind: ComputeForwardingRule, metadata: {name: producer}, spec: {location: europe-west1, loadBalancingScheme: INTERNAL, allPorts: true, backendServiceRef: {name: database}}}
  - {kind: ComputeSubnetwork, metadata: {name: nat}, spec: {region: europe-west1, ipCidrRange: 10.9.0.0/24, purpose: PRIVATE_SERVICE_CONNECT, networkRef: {name: shop}}}
minimal:
  spec: {location: europe-west1, connectionPreference: ACCEPT_AUTOMATIC, natSubnets: [{external: nat}], targetServiceRef: {external: producer}}
full:
  spec:
    projectRef: {external: test-project}
    location: europe-west1
    description: Orders, for partners
    connectionPreference: ACCEPT_MANUAL
    enableProxyProtocol: false
    natSubnets: [{name: nat}]
    targetServiceRef: {name: producer}
    consumerAcceptLists: [{projectRef: {external: projects/partner}, connectionLimit: 5}]
    consumerRejectLists: [{external: stranger}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {consumerAcceptLists: [{projectIdOrNum: partner, connectionLimit: 5}], consumerRejectLists: [stranger]}
status: {selfLink: "*", pscServiceAttachmentId: {high: "*", low: "*"}}
edit:
  spec: {consumerAcceptLists: [{projectRef: {external: partner}, connectionLimit: 9}], consumerRejectLists: []}
edited: {connectionPreference: ACCEPT_MANUAL, consumerAcceptLists: [{connectionLimit: 9}], consumerRejectLists: null}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {fingerprint: "{fingerprint}", connectionPreference: ACCEPT_AUTOMATIC}}
