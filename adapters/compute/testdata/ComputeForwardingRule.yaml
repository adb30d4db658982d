given:
  - {kind: ComputeURLMap, metadata: {name: routes}, spec: {location: global, defaultUrlRedirect: {httpsRedirect: true, stripQuery: false}}}
  - {kind: ComputeTargetHTTPProxy, metadata: {name: first}, spec: {location: global, urlMapRef: {name: routes}}}
  - {kind: ComputeTargetHTTPProxy, metadata: {name: second}, spec: {location: global, urlMapRef: {name: routes}}}
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec:
    location: global
    loadBalancingScheme: ""
    networkRef: {name: shop}
    ipAddress: {ip: 10.255.0.1}
    target: {targetHTTPProxyRef: {external: all-apis}}
full:
  metadata: {labels: {tier: front}}
  spec:
    location: global
    description: The way in
    loadBalancingScheme: EXTERNAL_MANAGED
    ipProtocol: TCP
    ipVersion: IPV4
    portRange: "80"
    target: {targetHTTPProxyRef: {name: first}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {portRange: 80-80, target: "https://www.googleapis.com/compute/v1/projects/test-project/global/targetHttpProxies/first", labels: {tier: front}}
status: {externalRef: "{name}", target: "https://www.googleapis.com/compute/v1/projects/test-project/global/targetHttpProxies/first", labelFingerprint: "*"}
edit:
  metadata: {labels: {tier: edge}}
  spec: {target: {targetHTTPProxyRef: {name: second}}}
edited: {target: "https://www.googleapis.com/compute/v1/projects/test-project/global/targetHttpProxies/second", labels: {tier: edge}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setTarget", body: {target: global/targetHttpProxies/first}}
