given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeFirewallPolicy, metadata: {name: baseline}, spec: {organizationRef: {external: organizations/100000000001}, shortName: baseline}}
  - {kind: IAMServiceAccount, metadata: {name: checkout}}
minimal:
  spec:
    firewallPolicyRef: {name: baseline}
    priority: 0
    action: deny
    direction: EGRESS
    match: {destIPRanges: [198.51.100.0/24], layer4Configs: [{ipProtocol: all}]}
full:
  spec:
    firewallPolicyRef: {name: baseline}
    priority: 500
    description: From the office
    action: allow
    direction: INGRESS
    disabled: false
    enableLogging: true
    match:
      srcIPRanges: [203.0.113.0/24]
      srcRegionCodes: [NL, BE]
      layer4Configs: [{ipProtocol: tcp, ports: ["22", "443"]}, {ipProtocol: icmp}]
    targetResources: [{name: shop}]
    targetServiceAccounts: [{name: checkout}]
read: {call: "GET compute.googleapis.com/compute/v1/{parent}/getRule?priority=500"}
created: {action: allow, targetServiceAccounts: [checkout@test-project.iam.gserviceaccount.com], targetResources: ["https://www.googleapis.com/compute/v1/projects/test-project/global/networks/shop"]}
status: {externalRef: "{name}", kind: "compute#firewallPolicyRule", ruleTupleCount: 3}
edit:
  spec: {enableLogging: false, targetResources: [], match: {srcRegionCodes: [], srcIPRanges: [203.0.113.7]}}
edited: {enableLogging: false, targetResources: null, match: {srcRegionCodes: null, srcIpRanges: [203.0.113.7]}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{parent}/patchRule?priority=500", body: {match: {srcIpRanges: [0.0.0.0/0]}}}
remove:
  - {call: "POST compute.googleapis.com/compute/v1/{parent}/removeRule?priority=500"}
