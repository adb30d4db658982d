given:
  - {kind: ComputeURLMap, metadata: {name: first}, spec: {location: global, defaultUrlRedirect: {hostRedirect: first.example.com, stripQuery: false}}}
  - {kind: ComputeURLMap, metadata: {name: second}, spec: {location: global, defaultUrlRedirect: {hostRedirect: second.example.com, stripQuery: false}}}
  - {kind: ComputeManagedSSLCertificate, metadata: {name: shop}, spec: {managed: {domains: [shop.example.com]}}}
  - {kind: ComputeManagedSSLCertificate, metadata: {name: api}, spec: {managed: {domains: [api.example.com]}}}
  - {kind: ComputeSSLPolicy, metadata: {name: modern}, spec: {profile: MODERN}}
minimal:
  spec: {location: global, urlMapRef: {external: first}, certificateMapRef: {external: all-hosts}}
full:
  spec:
    location: global
    urlMapRef: {name: first}
    sslCertificates: [{external: shop}]
    sslPolicyRef: {name: modern}
    quicOverride: ENABLE
    serverTlsPolicyRef: {external: mutual}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  sslCertificates: ["https://www.googleapis.com/compute/v1/projects/test-project/global/sslCertificates/shop"]
  sslPolicy: "https://www.googleapis.com/compute/v1/projects/test-project/global/sslPolicies/modern"
  serverTlsPolicy: //networksecurity.googleapis.com/projects/test-project/locations/global/serverTlsPolicies/mutual
status: {externalRef: "{name}", observedState: {fingerprint: "*"}}
edit:
  spec: {urlMapRef: {name: second}, sslCertificates: [{external: api}, {external: shop}], sslPolicyRef: {}, quicOverride: DISABLE}
edited: {urlMap: "https://www.googleapis.com/compute/v1/projects/test-project/global/urlMaps/second", sslCertificates: ["*", "*"], sslPolicy: null, quicOverride: DISABLE}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setQuicOverride", body: {quicOverride: ENABLE}}
