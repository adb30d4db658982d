given:
  - {kind: PubSubSchema, metadata: {name: order}, spec: {type: AVRO, definition: '{"type": "record", "name": "Order", "fields": []}'}}
  - {kind: KMSKeyRing, metadata: {name: ring}, spec: {location: europe-west1}}
  - {kind: KMSCryptoKey, metadata: {name: messages}, spec: {keyRingRef: {name: ring}}}
full:
  metadata: {labels: {team: shop, app.kubernetes.io/name: shop}}
  spec:
    resourceID: orders
    kmsKeyRef: {name: messages}
    messageRetentionDuration: 3600.0s
    messageStoragePolicy: {allowedPersistenceRegions: [europe-west4, europe-west1], enforceInTransit: true}
    schemaSettings: {schemaRef: {name: order}, encoding: JSON}
read: {call: "GET pubsub.googleapis.com/v1/{name}"}
created:
  name: projects/test-project/topics/orders
  labels: {team: shop, managed-by-cnrm: "true", app.kubernetes.io/name: null}
  kmsKeyName: projects/test-project/locations/europe-west1/keyRings/ring/cryptoKeys/messages
  messageRetentionDuration: 3600s
  messageStoragePolicy: {allowedPersistenceRegions: [europe-west1, europe-west4], enforceInTransit: true}
  schemaSettings: {schema: projects/test-project/schemas/order, encoding: JSON}
edit:
  metadata: {labels: {team: null, tier: gold}}
  spec:
    messageRetentionDuration: ""
    messageStoragePolicy: {enforceInTransit: false}
    schemaSettings: {}
edited:
  labels: {team: null, tier: gold}
  messageRetentionDuration: null
  messageStoragePolicy: {allowedPersistenceRegions: [europe-west1, europe-west4], enforceInTransit: null}
  schemaSettings: null
drift:
  - {call: "PATCH pubsub.googleapis.com/v1/{name}", body: {topic: {labels: {team: other}}, updateMask: labels}}
