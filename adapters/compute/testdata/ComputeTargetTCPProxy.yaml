given:
  - {kind: ComputeBackendService, metadata: {name: blue}, spec: {location: global, protocol: TCP}}
  - {kind: ComputeBackendService, metadata: {name: green}, spec: {location: global, protocol: TCP}}
minimal:
  spec: {backendServiceRef: {external: blue}}
full:
  spec: {location: global, description: Mail, proxyBind: false, proxyHeader: NONE, backendServiceRef: {name: blue}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {service: "https://www.googleapis.com/compute/v1/projects/test-project/global/backendServices/blue", proxyHeader: NONE}
status: {externalRef: "{name}"}
edit:
  spec: {proxyHeader: PROXY_V1, backendServiceRef: {name: green}}
edited: {service: "https://www.googleapis.com/compute/v1/projects/test-project/global/backendServices/green", proxyHeader: PROXY_V1}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setProxyHeader", body: {proxyHeader: NONE}}
