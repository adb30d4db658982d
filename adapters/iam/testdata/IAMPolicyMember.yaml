given:
  - {kind: IAMServiceAccount, metadata: {name: frontend}}
  - {kind: IAMServiceAccount, metadata: {name: deployer}}
minimal:
  spec: {resourceRef: {kind: Project}, role: roles/viewer, member: "group:Auditors@example.com"}
full:
  spec:
    resourceRef: {kind: IAMServiceAccount, external: frontend@test-project.iam.gserviceaccount.com}
    role: roles/iam.serviceAccountUser
    memberFrom: {serviceAccountRef: {name: deployer}}
    condition: {title: This century, description: For now, expression: 'request.time < timestamp("2100-01-01T00:00:00Z")'}
read: {call: "POST iam.googleapis.com/v1/{name}:getIamPolicy?options.requestedPolicyVersion=3"}
created:
  bindings:
    - role: roles/iam.serviceAccountUser
      members: ["serviceAccount:deployer@test-project.iam.gserviceaccount.com"]
      condition: {title: This century, description: For now}
edit:
  spec: {role: roles/iam.serviceAccountTokenCreator, condition: null}
edited:
  bindings: [{role: roles/iam.serviceAccountTokenCreator, condition: null}]
drift: &revoke
  - {call: "POST iam.googleapis.com/v1/{name}:setIamPolicy", body: {policy: {version: 3, etag: "{etag}"}}}
remove: *revoke
deleted: {bindings: null}
lacks:
  export: a grant is not a resource of its own
alternatives:
  spec.resourceRef: {kind: Folder, external: "200000000002"}
