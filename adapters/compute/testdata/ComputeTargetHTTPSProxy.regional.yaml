given:
  - {kind: ComputeURLMap, metadata: {name: first}, spec: {location: europe-west1, defaultUrlRedirect: {hostRedirect: first.example.com, stripQuery: false}}}
  - {kind: ComputeURLMap, metadata: {name: second}, spec: {location: europe-west1, defaultUrlRedirect: {hostRedirect: second.example.com, stripQuery: false}}}
minimal:
  spec: {location: europe-west1, urlMapRef: {external: first}, certificateManagerCertificates: [{external: shop}]}
full:
  spec: {location: europe-west1, urlMapRef: {name: first}, certificateManagerCertificates: [{external: shop}]}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  sslCertificates: [//certificatemanager.googleapis.com/projects/test-project/locations/europe-west1/certificates/shop]
edit:
  spec: {urlMapRef: {name: second}}
edited: {urlMap: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/urlMaps/second"}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setUrlMap", body: {urlMap: regions/europe-west1/urlMaps/first}}
