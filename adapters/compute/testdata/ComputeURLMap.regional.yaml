given:
  - {kind: ComputeBackendService, metadata: {name: blue}, spec: {location: europe-west1, loadBalancingScheme: INTERNAL_MANAGED}}
minimal:
  spec: {location: europe-west1, defaultUrlRedirect: {httpsRedirect: true, stripQuery: false}}
full:
  spec: {location: europe-west1, defaultService: {backendServiceRef: {external: blue}}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {defaultService: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/backendServices/blue"}
edit:
  spec:
    defaultService: null
    defaultRouteAction: {weightedBackendServices: [{backendServiceRef: {name: blue}, weight: 1}]}
edited: {defaultService: null, defaultRouteAction: {weightedBackendServices: [{weight: 1}]}}
drift:
  - call: "PATCH compute.googleapis.com/compute/v1/{name}"
    body: {fingerprint: "{fingerprint}", defaultRouteAction: null, defaultUrlRedirect: {hostRedirect: elsewhere.example.com}}
