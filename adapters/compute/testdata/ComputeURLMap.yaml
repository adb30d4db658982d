given:
  - {kind: StorageBucket, metadata: {name: pictures}}
  - {kind: ComputeBackendBucket, metadata: {name: pictures}, spec: {bucketRef: {name: pictures}}}
  - {kind: ComputeBackendService, metadata: {name: blue}, spec: {location: global}}
  - {kind: ComputeBackendService, metadata: {name: green}, spec: {location: global}}
minimal:
  spec: {location: global, defaultService: {backendServiceRef: {external: blue}}}
full:
  spec:
    location: global
    defaultService: {backendBucketRef: {name: pictures}}
    defaultCustomErrorResponsePolicy:
      errorServiceRef: {name: pictures}
      errorResponseRule: [{matchResponseCodes: [5xx], path: /sorry.html}]
    hostRule:
      - {hosts: [shop.example.com], pathMatcher: shop}
      - {hosts: [api.example.com], pathMatcher: api}
    pathMatcher:
      - name: shop
        defaultService: {backendServiceRef: {name: blue}}
        pathRule:
          - {paths: [/pictures/*], service: {backendBucketRef: {name: pictures}}}
          - {paths: [/old], urlRedirect: {pathRedirect: /new, stripQuery: false}}
      - name: api
        defaultService: {backendServiceRef: {name: green}}
        routeRules:
          - {priority: 2, matchRules: [{prefixMatch: /}], service: projects/test-project/global/backendServices/blue}
          - priority: 1
            matchRules: [{prefixMatch: /v2, headerMatches: [{headerName: x-build, rangeMatch: {rangeStart: 0, rangeEnd: 9}}]}]
            routeAction:
              timeout: {seconds: "20"}
              retryPolicy: {retryConditions: [5xx]}
              weightedBackendServices:
                - {backendServiceRef: {name: blue}, weight: 100}
                - {backendServiceRef: {name: green}, weight: 0}
    test: [{host: shop.example.com, path: /, service: {backendServiceRef: {name: blue}}}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  defaultService: "https://www.googleapis.com/compute/v1/projects/test-project/global/backendBuckets/pictures"
  defaultCustomErrorResponsePolicy: {errorService: "https://www.googleapis.com/compute/v1/projects/test-project/global/backendBuckets/pictures"}
  pathMatchers:
    - {name: shop, pathRules: [{service: "https://www.googleapis.com/compute/v1/projects/test-project/global/backendBuckets/pictures"}, {urlRedirect: {pathRedirect: /new}}]}
    - name: api
      routeRules: [{priority: 2}, {routeAction: {timeout: {seconds: "20"}, weightedBackendServices: [{weight: 100}, {weight: 0}]}}]
status: {selfLink: "*", fingerprint: "*"}
edit:
  spec:
    defaultService: null
    defaultUrlRedirect: {hostRedirect: shop.example.com, stripQuery: true}
    hostRule: [{hosts: [shop.example.com, www.example.com], pathMatcher: shop}]
edited:
  defaultService: null
  defaultUrlRedirect: {hostRedirect: shop.example.com}
  hostRules: [{hosts: [shop.example.com, www.example.com]}]
  pathMatchers: [{name: shop}, {name: api}]
drift:
  - call: "PATCH compute.googleapis.com/compute/v1/{name}"
    body: {fingerprint: "{fingerprint}", pathMatchers: [{name: shop, defaultService: global/backendServices/green}]}
