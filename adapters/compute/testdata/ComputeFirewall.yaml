given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: IAMServiceAccount, metadata: {name: frontend}}
minimal:
  spec:
    networkRef: {external: "https://www.googleapis.com/compute/beta/projects/test-project/global/networks/shop"}
    direction: EGRESS
    deny: [{protocol: all}]
    enableLogging: true
full:
  spec:
    networkRef: {name: shop}
    description: From the office
    priority: 0
    disabled: false
    allow: [{protocol: tcp, ports: ["443", "80"]}, {protocol: icmp}]
    sourceRanges: [192.0.2.0/24, 198.51.100.7]
    targetServiceAccounts: [{name: frontend}]
    logConfig: {metadata: EXCLUDE_ALL_METADATA}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  priority: 0
  allowed: [{IPProtocol: tcp, ports: ["80", "443"]}, {IPProtocol: icmp}]
  targetServiceAccounts: [frontend@test-project.iam.gserviceaccount.com]
  logConfig: {enable: true, metadata: EXCLUDE_ALL_METADATA}
status: {selfLink: "*", creationTimestamp: "*"}
edit:
  spec:
    allow: [{protocol: tcp, ports: ["443"]}]
    targetServiceAccounts: []
    targetTags: [web]
    logConfig: {}
edited:
  allowed: [{IPProtocol: tcp, ports: ["443"]}]
  targetServiceAccounts: null
  targetTags: [web]
  logConfig: {enable: false}
drift:
  # With no ports, every port is open.
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {allowed: [{IPProtocol: tcp}]}}
