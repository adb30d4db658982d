full:
  spec:
    description: The shop's network
    autoCreateSubnetworks: false
    deleteDefaultRoutesOnCreate: true
    mtu: 1500
    routingMode: REGIONAL
    networkFirewallPolicyEnforcementOrder: BEFORE_CLASSIC_FIREWALL
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {autoCreateSubnetworks: false, mtu: 1500, routingConfig: {routingMode: REGIONAL}}
status: {selfLink: "https://www.googleapis.com/compute/v1/projects/test-project/global/networks/full"}
edit:
  spec: {routingMode: GLOBAL, enableUlaInternalIpv6: true}
edited: {routingConfig: {routingMode: GLOBAL}, enableUlaInternalIpv6: true}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {routingConfig: {routingMode: REGIONAL}}}
