given:
  - {kind: ComputeDisk, metadata: {name: golden}, spec: {location: europe-west1-b, size: 20}}
minimal:
  spec: {diskRef: {name: golden}}
full:
  metadata: {labels: {stage: test}}
  spec:
    description: The shop's base
    family: shop
    diskSizeGb: 30
    sourceImageRef: {external: debian-cloud/debian-13}
    guestOsFeatures: [{type: GVNIC}]
    storageLocations: [eu]
    imageEncryptionKey:
      kmsKeySelfLinkRef: {external: projects/vault/locations/europe/keyRings/disks/cryptoKeys/images}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {family: shop, sourceImage: "https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/debian-13-v20260101"}
edit:
  metadata: {labels: {stage: live}}
edited: {labels: {stage: live}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setLabels", body: {labels: {stage: old}, labelFingerprint: "{labelFingerprint}"}}
