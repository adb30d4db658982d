given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {region: europe-west1, ipCidrRange: 10.0.0.0/24, networkRef: {external: shop}}
full:
  spec:
    region: europe-west1
    networkRef: {name: shop}
    description: Nodes, pods and services
    purpose: PRIVATE_RFC_1918
    ipCidrRange: 10.1.0.0/24
    privateIpGoogleAccess: false
    stackType: IPV4_ONLY
    logConfig: {aggregationInterval: INTERVAL_10_MIN, flowSampling: 0.1, metadata: EXCLUDE_ALL_METADATA}
    secondaryIpRange: [{rangeName: pods, ipCidrRange: 10.2.0.0/16}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  network: https://www.googleapis.com/compute/v1/projects/test-project/global/networks/shop
  logConfig: {enable: true, flowSampling: 0.1}
  secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.2.0.0/16}]
status: {gatewayAddress: 10.1.0.1, selfLink: "*", creationTimestamp: "*"}
edit:
  spec:
    ipCidrRange: 10.1.0.0/20
    privateIpGoogleAccess: true
    stackType: IPV4_IPV6
    ipv6AccessType: EXTERNAL
    logConfig: {enable: false}
    secondaryIpRange: [{rangeName: services, ipCidrRange: 10.3.0.0/20}, {rangeName: pods, ipCidrRange: 10.2.0.0/16}]
edited:
  ipCidrRange: 10.1.0.0/20
  privateIpGoogleAccess: true
  stackType: IPV4_IPV6
  logConfig: {enable: false}
  secondaryIpRanges: [{rangeName: pods}, {rangeName: services}]
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setPrivateIpGoogleAccess", body: {privateIpGoogleAccess: false}}
