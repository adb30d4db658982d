minimal:
  spec: {location: europe-west1, replicaZones: [europe-west1-b, europe-west1-c]}
full:
  metadata: {labels: {holds: orders}}
  spec:
    location: europe-west1
    type: pd-ssd
    size: 200
    replicaZones: [projects/test-project/zones/europe-west1-d, europe-west1-b]
    diskEncryptionKey:
      kmsKeyRef: {external: projects/vault/locations/europe-west1/keyRings/disks/cryptoKeys/orders}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {type: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/diskTypes/pd-ssd"}
edit:
  spec: {size: 250}
edited: {sizeGb: "250", labels: {holds: orders}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setLabels", body: {labels: {}, labelFingerprint: "{labelFingerprint}"}}
