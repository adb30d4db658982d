given:
  - {kind: KMSKeyRing, metadata: {name: vault}, spec: {location: global}}
  - {kind: KMSCryptoKey, metadata: {name: wrapping}, spec: {keyRingRef: {name: vault}}}
  - {kind: PubSubTopic, metadata: {name: rotations}}
  - {kind: PubSubTopic, metadata: {name: audits}}
minimal: {}
full:
  metadata: {labels: {team: shop}}
  spec:
    resourceID: DB_PASSWORD
    replication: {automatic: true, auto: {customerManagedEncryption: {kmsKeyRef: {name: wrapping}}}}
    annotations: {owner: shop}
    expireTime: "2040-01-01T00:00:00Z"
    topics: [{topicRef: {name: rotations}}]
    rotation: {nextRotationTime: "2030-01-01T00:00:00Z", rotationPeriod: 86400s}
read: {call: "GET secretmanager.googleapis.com/v1/{name}"}
created:
  labels: {team: shop, managed-by-cnrm: "true"}
  replication: {automatic: {customerManagedEncryption: {kmsKeyName: projects/test-project/locations/global/keyRings/vault/cryptoKeys/wrapping}}}
  topics: [{name: projects/test-project/topics/rotations}]
  rotation: {rotationPeriod: 86400s}
status: {externalRef: "{name}", name: "*"}
edit:
  spec:
    labels: {tier: gold}
    annotations: {owner: finance}
    topics: [{topicRef: {name: audits}}, {topicRef: {name: rotations}}]
    rotation: {rotationPeriod: 7200s}
edited:
  labels: {team: null, tier: gold, managed-by-cnrm: "true"}
  annotations: {owner: finance}
  topics: [{name: projects/test-project/topics/rotations}, {name: projects/test-project/topics/audits}]
  rotation: {nextRotationTime: "2030-01-01T00:00:00Z", rotationPeriod: 7200s}
drift:
  - {call: "PATCH secretmanager.googleapis.com/v1/{name}?updateMask=rotation,topics", body: {}}
