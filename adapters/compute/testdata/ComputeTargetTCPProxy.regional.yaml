given:
  - {kind: ComputeBackendService, metadata: {name: blue}, spec: {location: europe-west1, protocol: TCP, loadBalancingScheme: INTERNAL_MANAGED}}
minimal:
  spec: {location: europe-west1, backendServiceRef: {external: blue}}
full:
  spec: {location: europe-west1, proxyHeader: PROXY_V1, backendServiceRef: {name: blue}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {service: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/backendServices/blue", proxyHeader: PROXY_V1}
lacks:
  edit: the API cannot change a regional proxy
  drift: the API cannot change a regional proxy
