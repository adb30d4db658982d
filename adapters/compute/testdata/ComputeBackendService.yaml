secrets:
  oauth: {secret: a-client-secret-of-ours}
given:
  - {kind: ComputeHealthCheck, metadata: {name: alive}, spec: {location: global, httpHealthCheck: {port: 80}}}
  - {kind: ComputeSecurityPolicy, metadata: {name: armor}, spec: {}}
  - {kind: ComputeSecurityPolicy, metadata: {name: edge}, spec: {type: CLOUD_ARMOR_EDGE}}
minimal:
  spec: {location: global}
full:
  spec:
    location: global
    loadBalancingScheme: EXTERNAL_MANAGED
    protocol: HTTPS
    timeoutSec: 45
    connectionDrainingTimeoutSec: 0
    healthChecks: [{healthCheckRef: {name: alive}}]
    backend:
      - group: {networkEndpointGroupRef: {external: projects/test-project/zones/europe-west1-b/networkEndpointGroups/pods}}
        balancingMode: RATE
        maxRatePerEndpoint: 50
      - group: {instanceGroupRef: {external: projects/test-project/regions/europe-west1/instanceGroups/machines}}
    securityPolicyRef: {name: armor}
    edgeSecurityPolicyRef: {name: edge}
    enableCdn: true
    cdnPolicy: {cacheMode: CACHE_ALL_STATIC, signedUrlCacheMaxAgeSec: 60, cacheKeyPolicy: {includeHost: true}}
    customRequestHeaders: ["X-Region: {client_region}"]
    logConfig: {enable: true, sampleRate: 0.1}
    iap:
      oauth2ClientIdRef: {external: 42-shop.apps.googleusercontent.com}
      oauth2ClientSecret: {valueFrom: {secretKeyRef: {name: oauth, key: secret}}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  backends: [{balancingMode: RATE, maxRatePerEndpoint: 50}, {balancingMode: UTILIZATION}]
  healthChecks: ["https://www.googleapis.com/compute/v1/projects/test-project/global/healthChecks/alive"]
  securityPolicy: "https://www.googleapis.com/compute/v1/projects/test-project/global/securityPolicies/armor"
  edgeSecurityPolicy: "https://www.googleapis.com/compute/v1/projects/test-project/global/securityPolicies/edge"
  enableCDN: true
  iap: {enabled: true, oauth2ClientId: 42-shop.apps.googleusercontent.com, oauth2ClientSecretSha256: fa63ccbbe3ddc8f2fcbbaa25ef4deeb09801b1e6164ea0fb1bcaac26509f47ff}
status: {selfLink: "*", fingerprint: "*"}
edit:
  spec:
    backend:
      - group: {instanceGroupRef: {external: projects/test-project/regions/europe-west1/instanceGroups/machines}}
        capacityScaler: 0.5
    cdnPolicy: {cacheMode: USE_ORIGIN_HEADERS}
    edgeSecurityPolicyRef: {}
    iap: {}
edited:
  backends: [{capacityScaler: 0.5}]
  cdnPolicy: {cacheMode: USE_ORIGIN_HEADERS, defaultTtl: null}
  securityPolicy: "https://www.googleapis.com/compute/v1/projects/test-project/global/securityPolicies/armor"
  edgeSecurityPolicy: null
  iap: {enabled: false}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setSecurityPolicy", body: {}}
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {fingerprint: "{fingerprint}", backends: []}}
