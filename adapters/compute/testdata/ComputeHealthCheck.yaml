minimal:
  spec: {location: global, httpHealthCheck: {}}
full:
  spec:
    location: global
    description: Is the shop open
    checkIntervalSec: 30
    timeoutSec: 10
    healthyThreshold: 1
    unhealthyThreshold: 4
    sourceRegions: [europe-west1, us-east1, asia-east1]
    logConfig: {enable: true}
    tcpHealthCheck: {port: 8080, proxyHeader: NONE}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {type: TCP, checkIntervalSec: 30, tcpHealthCheck: {port: 8080}, logConfig: {enable: true}}
status: {type: TCP, selfLink: "*"}
edit:
  spec: {tcpHealthCheck: null, httpsHealthCheck: {requestPath: /ready, host: shop.example.com}, sourceRegions: []}
edited: {type: HTTPS, tcpHealthCheck: null, httpsHealthCheck: {requestPath: /ready, port: 443}, sourceRegions: null}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {httpsHealthCheck: {requestPath: /}}}
