given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: true}}
minimal:
  spec:
    machineType: e2-small
    disk: [{sourceImageRef: {external: debian-13}}]
full:
  metadata: {labels: {tier: web}}
  spec:
    description: Web servers
    instanceDescription: A web server
    region: europe-west1
    machineType: n2-standard-2
    tags: [web, edge]
    metadata: [{key: enable-oslogin, value: "TRUE"}]
    metadataStartupScript: systemctl start shop
    disk:
      - {sourceImageRef: {external: debian-cloud/debian-13}, diskType: pd-ssd, diskSizeGb: 30, labels: {role: boot}}
      - {sourceDiskRef: {external: catalogue}, mode: READ_ONLY, autoDelete: false}
    networkInterface:
      - subnetworkRef: {external: shop}
        accessConfig: [{}]
        aliasIpRange: [{ipCidrRange: /28}]
    serviceAccount: {scopes: [storage-ro, cloud-platform]}
    guestAccelerator: [{type: nvidia-l4, count: 1}]
    reservationAffinity: {type: SPECIFIC_RESERVATION, specificReservation: {key: reservation-name, values: [web]}}
    scheduling:
      onHostMaintenance: TERMINATE
      localSsdRecoveryTimeout: [{seconds: 3600}]
      nodeAffinities: [{value: {key: rack, operator: IN, values: [a]}}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  properties:
    labels: {tier: web}
    disks:
      - {boot: true, autoDelete: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-13}}
      - {boot: false, autoDelete: false, source: catalogue}
    metadata: {items: [{key: enable-oslogin}, {key: startup-script, value: systemctl start shop}]}
    serviceAccounts:
      - email: default
        scopes: [https://www.googleapis.com/auth/devstorage.read_only, https://www.googleapis.com/auth/cloud-platform]
status: {selfLinkUnique: "*", metadataFingerprint: "*"}
lacks:
  edit: the API cannot change a template
  drift: the API cannot change a template
