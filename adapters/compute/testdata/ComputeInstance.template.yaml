given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: true}}
  - kind: ComputeInstanceTemplate
    metadata: {name: web}
    spec:
      machineType: e2-small
      disk: [{sourceImageRef: {external: debian-cloud/debian-13}, diskType: pd-balanced}]
      networkInterface: [{networkRef: {name: shop}}]
  - {kind: ComputeDisk, metadata: {name: cache}, spec: {location: europe-west1-b}}
minimal:
  spec: {zone: europe-west1-b, instanceTemplateRef: {name: web}}
full:
  spec:
    zone: europe-west1-b
    instanceTemplateRef: {name: web}
    machineType: e2-medium
    attachedDisk: [{sourceDiskRef: {name: cache}}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  machineType: https://www.googleapis.com/compute/v1/projects/test-project/zones/europe-west1-b/machineTypes/e2-medium
  disks: [{boot: true}, {boot: false}]
edit:
  spec: {desiredStatus: TERMINATED, attachedDisk: []}
edited: {status: TERMINATED, disks: [{boot: true}]}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/start"}
