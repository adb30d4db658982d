given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeNetwork, metadata: {name: office}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {dnsName: example.org., dnssecConfig: {state: "on"}}
full:
  metadata: {labels: {team: shop}}
  spec:
    dnsName: corp.example.org.
    description: Forwards to the office
    visibility: private
    reverseLookup: false
    privateVisibilityConfig: {networks: [{networkRef: {name: shop}}]}
    forwardingConfig: {targetNameServers: [{ipv4Address: 10.0.0.53}, {ipv4Address: 10.0.1.53, forwardingPath: private}]}
read: {call: "GET dns.googleapis.com/dns/v1/{name}"}
created:
  labels: {team: shop}
  privateVisibilityConfig: {networks: [{networkUrl: "https://www.googleapis.com/compute/v1/projects/test-project/global/networks/shop"}]}
status: {managedZoneId: "*", nameServers: "*", creationTime: "*"}
edit:
  metadata: {labels: {team: null}}
  spec:
    cloudLoggingConfig: {enableLogging: true}
    privateVisibilityConfig: {networks: [{networkRef: {external: office}}, {networkRef: {name: shop}}]}
edited:
  labels: {team: null}
  cloudLoggingConfig: {enableLogging: true}
  privateVisibilityConfig: {networks: [{}, {}]}
drift:
  - {call: "PATCH dns.googleapis.com/dns/v1/{name}", body: {privateVisibilityConfig: {networks: []}}}
