given:
  - {kind: KMSKeyRing, metadata: {name: payments}, spec: {location: europe-west1}}
minimal:
  spec: {keyRingRef: {external: projects/test-project/locations/europe-west1/keyRings/payments}}
full:
  metadata: {labels: {team: billing}}
  spec:
    keyRingRef: {name: payments}
    resourceID: cards
    purpose: ENCRYPT_DECRYPT
    rotationPeriod: 604800s
    destroyScheduledDuration: 172800s
    importOnly: false
    skipInitialVersionCreation: false
    versionTemplate: {algorithm: GOOGLE_SYMMETRIC_ENCRYPTION, protectionLevel: HSM}
read: {call: "GET cloudkms.googleapis.com/v1/{name}"}
created:
  rotationPeriod: 604800s
  nextRotationTime: "*"
  destroyScheduledDuration: 172800s
  labels: {team: billing}
  primary: {state: ENABLED, protectionLevel: HSM}
status: {selfLink: projects/test-project/locations/europe-west1/keyRings/payments/cryptoKeys/cards}
edit:
  metadata: {labels: {team: risk}}
  spec: {rotationPeriod: 86400s}
edited: {rotationPeriod: 86400s, nextRotationTime: "*", labels: {team: risk}}
drift:
  - {call: "PATCH cloudkms.googleapis.com/v1/{name}?updateMask=rotationPeriod,nextRotationTime", body: {}}
deleted: {rotationPeriod: null, nextRotationTime: null, primary: {state: DESTROY_SCHEDULED}}
alternatives:
  spec.keyRingRef: {external: global/elsewhere}
lacks:
  outside deletion: Cloud KMS does not let a deleted name be used again.
