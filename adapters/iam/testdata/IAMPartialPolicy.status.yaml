# The member comes from the status of an object that holdfast does not reconcile.
given:
  - kind: BigQueryConnectionConnection
    metadata: {name: lake}
    status: {observedState: {cloudResource: {serviceAccountID: bqcx-1-b@gcp-sa-bigquery-condel.iam.gserviceaccount.com}}}
minimal:
  spec: {resourceRef: {kind: Organization, external: "100000000001"}}
full:
  spec:
    resourceRef: {kind: Folder, external: folders/200000000002}
    bindings:
      - role: roles/storage.objectViewer
        members: [{memberFrom: {bigQueryConnectionConnectionRef: {name: lake, type: cloudResource}}}]
read: {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:getIamPolicy", body: {}}
created:
  bindings: [{role: roles/storage.objectViewer, members: ["serviceAccount:bqcx-1-b@gcp-sa-bigquery-condel.iam.gserviceaccount.com"]}]
edit:
  spec:
    bindings: [{role: roles/storage.objectViewer, members: [{member: "domain:example.com"}]}]
edited:
  bindings: [{members: ["domain:example.com"]}]
drift: &revoke
  - {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:setIamPolicy", body: {policy: {etag: "{etag}"}}}
remove: *revoke
deleted: {bindings: null}
lacks:
  export: grants are not a resource of their own
alternatives:
  spec.bindings.members.memberFrom.bigQueryConnectionConnectionRef: {external: "user:bob@example.com", type: spark}
