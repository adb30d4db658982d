secrets:
  disk: {key: MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=}
given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: true}}
  - {kind: IAMServiceAccount, metadata: {name: shop-server}}
  - {kind: ComputeDisk, metadata: {name: cache}, spec: {location: europe-west1-b}}
  - kind: ComputeDisk
    metadata: {name: orders}
    spec: {location: europe-west1-b, diskEncryptionKey: {rawKey: {valueFrom: {secretKeyRef: {name: disk, key: key}}}}}
  - kind: ComputeResourcePolicy
    metadata: {name: office-hours}
    spec: {region: europe-west1, instanceSchedulePolicy: {timeZone: UTC, vmStartSchedule: {schedule: "0 7 * * *"}}}
minimal:
  spec:
    zone: europe-west1-b
    machineType: e2-small
    bootDisk: {initializeParams: {sourceImageRef: {external: debian-cloud/debian-13}}}
    networkInterface: [{networkRef: {name: shop}}]
full:
  metadata:
    labels: {tier: web}
    annotations: {cnrm.cloud.google.com/allow-stopping-for-update: "true"}
  spec:
    zone: europe-west1-b
    description: The shop
    machineType: n2-standard-2
    canIpForward: false
    deletionProtection: false
    tags: [web]
    metadata: [{key: enable-oslogin, value: "TRUE"}]
    metadataStartupScript: systemctl start shop
    bootDisk:
      initializeParams: {size: 30, type: pd-ssd, labels: {role: boot}, sourceImageRef: {external: debian-13}}
    attachedDisk:
      - sourceDiskRef: {name: orders}
        diskEncryptionKeyRaw: {valueFrom: {secretKeyRef: {name: disk, key: key}}}
    scratchDisk: [{interface: NVME}]
    networkInterface:
      - subnetworkRef: {external: shop}
        accessConfig: [{}]
        aliasIpRange: [{ipCidrRange: /28}]
    serviceAccount: {scopes: [storage-ro]}
    params: {resourceManagerTags: {tagKeys/1: tagValues/2}}
    scheduling: {automaticRestart: true, nodeAffinities: [{value: {key: rack, operator: IN, values: [a]}}]}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  status: RUNNING
  disks:
    - {boot: true, autoDelete: true, diskSizeGb: "30"}
    - {source: "https://www.googleapis.com/compute/v1/projects/test-project/zones/europe-west1-b/disks/orders"}
    - {type: SCRATCH, interface: NVME}
status: {currentStatus: RUNNING, instanceId: "*", tagsFingerprint: "*"}
edit:
  metadata: {labels: {tier: edge}}
  spec:
    machineType: n2-standard-4
    minCpuPlatform: Intel Ice Lake
    canIpForward: true
    enableDisplay: true
    tags: [edge]
    metadata: []
    resourcePolicies: [{name: office-hours}]
    attachedDisk:
      - {sourceDiskRef: {name: cache}, deviceName: cache, mode: READ_ONLY}
      - sourceDiskRef: {name: orders}
        diskEncryptionKeyRaw: {valueFrom: {secretKeyRef: {name: disk, key: key}}}
    networkInterface:
      - subnetworkRef: {external: shop}
        accessConfig: [{publicPtrDomainName: shop.example.com.}]
        aliasIpRange: [{ipCidrRange: /28}, {ipCidrRange: /30}]
    serviceAccount: {serviceAccountRef: {name: shop-server}, scopes: [cloud-platform]}
    scheduling: {automaticRestart: false}
    shieldedInstanceConfig: {enableSecureBoot: true}
    advancedMachineFeatures: {threadsPerCore: 1}
edited:
  status: RUNNING
  machineType: https://www.googleapis.com/compute/v1/projects/test-project/zones/europe-west1-b/machineTypes/n2-standard-4
  minCpuPlatform: Intel Ice Lake
  canIpForward: true
  displayDevice: {enableDisplay: true}
  labels: {tier: edge}
  tags: {items: [edge]}
  metadata: {items: [{key: startup-script}]}
  resourcePolicies: ["*"]
  disks: [{boot: true}, {deviceName: cache, mode: READ_ONLY}, {type: SCRATCH}, {diskEncryptionKey: {sha256: "*"}}]
  networkInterfaces: [{accessConfigs: [{setPublicPtr: true}], aliasIpRanges: ["*", "*"]}]
  serviceAccounts: [{email: shop-server@test-project.iam.gserviceaccount.com}]
  scheduling: {automaticRestart: false, onHostMaintenance: MIGRATE}
  shieldedInstanceConfig: {enableSecureBoot: true, enableVtpm: true}
  advancedMachineFeatures: {threadsPerCore: 1}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setTags", body: {items: [open], fingerprint: "{tags.fingerprint}"}}
alternatives:
  spec.desiredStatus: TERMINATED
