given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal: {}
full:
  spec:
    description: Resolves through the office
    enableLogging: true
    enableInboundForwarding: true
    networks: [{networkRef: {name: shop}}]
    alternativeNameServerConfig: {targetNameServers: [{ipv4Address: 10.0.0.53}]}
read: {call: "GET dns.googleapis.com/dns/v1/{name}"}
created: {enableLogging: true, networks: [{}], alternativeNameServerConfig: {targetNameServers: [{ipv4Address: 10.0.0.53}]}}
edit:
  spec: {enableLogging: false, alternativeNameServerConfig: {}}
edited: {enableLogging: false, networks: [{}], alternativeNameServerConfig: null}
drift:
  - {call: "PATCH dns.googleapis.com/dns/v1/{name}", body: {networks: []}}
remove:
  - {call: "PATCH dns.googleapis.com/dns/v1/{name}", body: {networks: []}}
  - {call: "DELETE dns.googleapis.com/dns/v1/{name}"}
