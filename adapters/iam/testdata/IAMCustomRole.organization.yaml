minimal:
  metadata: &organization {annotations: {cnrm.cloud.google.com/organization-id: "100000000001"}}
  spec: {title: Reader, permissions: [storage.objects.get]}
full:
  metadata: *organization
  spec: {resourceID: auditor, title: Auditor, permissions: [logging.logEntries.list]}
read: {call: "GET iam.googleapis.com/v1/{name}"}
created: {name: organizations/100000000001/roles/auditor, title: Auditor, stage: GA, deleted: null}
edit:
  spec: {stage: DISABLED}
edited: {stage: DISABLED}
drift:
  - {call: "PATCH iam.googleapis.com/v1/{name}?updateMask=stage", body: {stage: ALPHA}}
again:
  spec: {stage: GA}
deleted: {deleted: true}
