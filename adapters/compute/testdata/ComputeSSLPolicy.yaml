minimal: {}
full:
  spec:
    description: Two ciphers
    profile: CUSTOM
    minTlsVersion: TLS_1_1
    customFeatures: [TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {profile: CUSTOM, customFeatures: ["*", "*"]}
status: {enabledFeatures: [TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]}
edit:
  spec: {profile: RESTRICTED, minTlsVersion: TLS_1_2, customFeatures: null}
edited: {profile: RESTRICTED, minTlsVersion: TLS_1_2, customFeatures: null}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {fingerprint: "{fingerprint}", minTlsVersion: TLS_1_0}}
