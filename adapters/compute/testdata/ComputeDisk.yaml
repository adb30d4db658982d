secrets:
  disk: {key: MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=}
given:
  - kind: ComputeResourcePolicy
    metadata: {name: nightly}
    spec: {region: europe-west1, snapshotSchedulePolicy: {schedule: {dailySchedule: {daysInCycle: 1, startTime: "02:00"}}}}
  - kind: ComputeResourcePolicy
    metadata: {name: hourly}
    spec: {region: europe-west1, snapshotSchedulePolicy: {schedule: {hourlySchedule: {hoursInCycle: 1, startTime: "02:00"}}}}
minimal:
  spec: {location: europe-west1-b}
full:
  metadata: {labels: {holds: orders}}
  spec:
    location: europe-west1-b
    description: Orders
    type: hyperdisk-balanced
    size: 40
    provisionedIops: 3000
    imageRef: {external: debian-13}
    guestOsFeatures: [{type: GVNIC}]
    resourcePolicies: [{name: nightly}]
    diskEncryptionKey:
      rawKey: {valueFrom: {secretKeyRef: {name: disk, key: key}}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  sizeGb: "40"
  sourceImage: https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/debian-13-v20260101
  diskEncryptionKey: {sha256: "*", rawKey: null}
status: {sourceImageId: "*"}
edit:
  metadata: {labels: {holds: invoices}}
  spec: {size: 60, provisionedIops: 4000, resourcePolicies: [{name: hourly}]}
edited:
  sizeGb: "60"
  provisionedIops: "4000"
  labels: {holds: invoices}
  resourcePolicies: [https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/resourcePolicies/hourly]
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/removeResourcePolicies", body: {resourcePolicies: [projects/test-project/regions/europe-west1/resourcePolicies/hourly]}}
