given:
  - {kind: ComputeNetwork, metadata: {name: office}, spec: {autoCreateSubnetworks: false}}
  - {kind: KMSKeyRing, metadata: {name: ring}, spec: {location: europe}}
  - {kind: KMSCryptoKey, metadata: {name: objects}, spec: {keyRingRef: {name: ring}}}
full:
  metadata: {labels: {team: shop}}
  spec:
    resourceID: shop-assets
    location: eu
    customPlacementConfig: {dataLocations: [europe-west4, europe-west1]}
    storageClass: STANDARD
    bucketPolicyOnly: true
    publicAccessPrevention: enforced
    requesterPays: true
    defaultEventBasedHold: true
    versioning: {enabled: false}
    autoclass: {enabled: false, terminalStorageClass: ARCHIVE}
    encryption: {kmsKeyRef: {name: objects}}
    logging: {logBucket: minimal}
    website: {mainPageSuffix: index.html, notFoundPage: 404.html}
    retentionPolicy: {retentionPeriod: 60, isLocked: false}
    softDeletePolicy: {retentionDurationSeconds: 0}
    cors: [{origin: ["https://shop.example.com"], method: [HEAD, GET], maxAgeSeconds: 60}]
    lifecycleRule:
      - {action: {type: Delete}, condition: {age: 0, withState: ARCHIVED}}
      - {action: {type: SetStorageClass, storageClass: NEARLINE}, condition: {age: 30, withState: ANY, matchesPrefix: [b/, a/]}}
    ipFilter:
      mode: Disabled
      allowAllServiceAgentAccess: true
      publicNetworkSource: {allowedIpCidrRanges: [192.0.2.0/24]}
      vpcNetworkSources: [{networkRef: {name: office}, allowedIpCidrRanges: [10.0.0.0/8]}]
read: {call: "GET storage.googleapis.com/storage/v1/b/{name}"}
created:
  name: shop-assets
  location: EU
  billing: {requesterPays: true}
  iamConfiguration: {publicAccessPrevention: enforced, uniformBucketLevelAccess: {enabled: true}}
  encryption: {defaultKmsKeyName: projects/test-project/locations/europe/keyRings/ring/cryptoKeys/objects}
  retentionPolicy: {retentionPeriod: "60"}
  softDeletePolicy: {retentionDurationSeconds: "0"}
  lifecycle:
    rule:
      - {action: {type: Delete}, condition: {age: 0, isLive: false}}
      - {action: {type: SetStorageClass}, condition: {age: 30, isLive: null}}
  ipFilter: {vpcNetworkSources: [{network: projects/test-project/global/networks/office}]}
status:
  url: gs://shop-assets
  selfLink: https://www.googleapis.com/storage/v1/b/shop-assets
  observedState: {storageClass: STANDARD, softDeletePolicy: {retentionDurationSeconds: 0}}
edit:
  metadata: {labels: {team: null}}
  spec:
    uniformBucketLevelAccess: false
    retentionPolicy: {}
    encryption: {}
    cors: []
    website: {notFoundPage: null}
    versioning: {enabled: true}
    lifecycleRule: [{action: {type: Delete}, condition: {age: 7, withState: ARCHIVED}}]
edited:
  labels: {team: null, managed-by-cnrm: "true"}
  iamConfiguration: {publicAccessPrevention: enforced, uniformBucketLevelAccess: {enabled: false}}
  retentionPolicy: null
  encryption: null
  cors: null
  website: {notFoundPage: 404.html}
  versioning: {enabled: true}
  lifecycle: {rule: [{condition: {age: 7, isLive: false}}]}
drift:
  # Without isLive, the rule would delete live objects too.
  - call: "PATCH storage.googleapis.com/storage/v1/b/{name}"
    body: {lifecycle: {rule: [{action: {type: Delete}, condition: {age: 7}}]}}
