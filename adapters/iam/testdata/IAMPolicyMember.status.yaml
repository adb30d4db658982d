# The member comes from the status of an object that holdfast does not reconcile.
given:
  - kind: BigQueryConnectionConnection
    metadata: {name: spark}
    status: {observedState: {spark: {serviceAccountID: bqcx-1-a@gcp-sa-bigquery-consp.iam.gserviceaccount.com}}}
minimal:
  spec: {resourceRef: {kind: BillingAccount, external: 0A0A0A-1B1B1B-2C2C2C}, role: roles/billing.viewer, member: "domain:example.com"}
full:
  spec:
    resourceRef: {kind: Folder, external: folders/200000000002}
    role: roles/storage.objectViewer
    memberFrom: {bigQueryConnectionConnectionRef: {name: spark, type: spark}}
read: {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:getIamPolicy", body: {}}
created:
  bindings: [{role: roles/storage.objectViewer, members: ["serviceAccount:bqcx-1-a@gcp-sa-bigquery-consp.iam.gserviceaccount.com"]}]
edit:
  spec: {member: "user:ada@example.com", memberFrom: null}
edited:
  bindings: [{members: ["user:ada@example.com"]}]
drift: &revoke
  - {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:setIamPolicy", body: {policy: {etag: "{etag}"}}}
remove: *revoke
deleted: {bindings: null}
lacks:
  export: a grant is not a resource of its own
alternatives:
  spec.memberFrom.bigQueryConnectionConnectionRef: {external: "user:bob@example.com", type: spark}
