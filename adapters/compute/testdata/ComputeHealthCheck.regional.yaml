minimal:
  spec: {location: europe-west1, grpcHealthCheck: {port: 9000}}
full:
  spec: {location: europe-west1, httpHealthCheck: {port: 8080, response: ok}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {region: "*", httpHealthCheck: {port: 8080, response: ok}}
edit:
  spec: {httpHealthCheck: {port: null, portSpecification: USE_SERVING_PORT}}
edited: {httpHealthCheck: {port: null, portSpecification: USE_SERVING_PORT, response: ok}}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {httpHealthCheck: {portSpecification: USE_FIXED_PORT, port: 81}}}
