given:
  - {kind: ComputeURLMap, metadata: {name: first}, spec: {location: global, defaultUrlRedirect: {hostRedirect: first.example.com, stripQuery: false}}}
  - {kind: ComputeURLMap, metadata: {name: second}, spec: {location: global, defaultUrlRedirect: {hostRedirect: second.example.com, stripQuery: false}}}
minimal:
  spec: {location: global, urlMapRef: {external: first}}
full:
  spec: {location: global, description: Plain HTTP, httpKeepAliveTimeoutSec: 700, proxyBind: false, urlMapRef: {name: first}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {urlMap: "https://www.googleapis.com/compute/v1/projects/test-project/global/urlMaps/first", httpKeepAliveTimeoutSec: 700}
status: {selfLink: "*"}
edit:
  spec: {urlMapRef: {name: second}}
edited: {urlMap: "https://www.googleapis.com/compute/v1/projects/test-project/global/urlMaps/second"}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/projects/test-project/targetHttpProxies/{id}/setUrlMap", body: {urlMap: global/urlMaps/first}}
