given:
  - {kind: KMSKeyRing, metadata: {name: releases}, spec: {location: global}}
minimal:
  spec:
    keyRingRef: {name: releases}
    purpose: ASYMMETRIC_SIGN
    importOnly: true
    skipInitialVersionCreation: true
    versionTemplate: {algorithm: EC_SIGN_P256_SHA256}
full:
  spec: {keyRingRef: {external: global/releases}, purpose: ASYMMETRIC_SIGN, versionTemplate: {algorithm: EC_SIGN_P256_SHA256}}
read: {call: "GET cloudkms.googleapis.com/v1/{name}"}
created: {purpose: ASYMMETRIC_SIGN, primary: null, versionTemplate: {algorithm: EC_SIGN_P256_SHA256, protectionLevel: SOFTWARE}}
edit:
  spec: {versionTemplate: {algorithm: EC_SIGN_P384_SHA384}}
edited: {versionTemplate: {algorithm: EC_SIGN_P384_SHA384}}
drift:
  - call: "PATCH cloudkms.googleapis.com/v1/{name}?updateMask=versionTemplate.algorithm"
    body: {versionTemplate: {algorithm: RSA_SIGN_PSS_2048_SHA256}}
deleted: {purpose: ASYMMETRIC_SIGN}
lacks:
  outside deletion: Cloud KMS does not let a deleted name be used again.
