given:
  - {kind: IAMServiceAccount, metadata: {name: frontend}}
minimal:
  spec:
    resourceRef: {kind: IAMServiceAccount, name: frontend}
    bindings: [{role: roles/iam.workloadIdentityUser, members: ["serviceAccount:test-project.svc.id.goog[shop/frontend]"]}]
full:
  spec:
    resourceRef: {kind: Folder, external: "200000000002"}
    bindings:
      - role: roles/storage.objectViewer
        members: ["user:bob@example.com", "user:ada@example.com"]
        condition: {title: This century, description: For now, expression: 'request.time < timestamp("2100-01-01T00:00:00Z")'}
      - {role: roles/viewer, members: ["group:auditors@example.com"]}
    auditConfigs:
      - service: allServices
        auditLogConfigs: [{logType: DATA_READ, exemptedMembers: ["user:ada@example.com"]}, {logType: ADMIN_READ}]
read: {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:getIamPolicy", body: {options: {requestedPolicyVersion: 3}}}
created:
  bindings:
    - {role: roles/storage.objectViewer, members: ["user:ada@example.com", "user:bob@example.com"], condition: {title: This century}}
    - {role: roles/viewer, members: ["group:auditors@example.com"]}
  auditConfigs:
    - service: allServices
      auditLogConfigs: [{logType: DATA_READ, exemptedMembers: ["user:ada@example.com"]}, {logType: ADMIN_READ}]
edit:
  spec:
    bindings: [{role: roles/viewer, members: ["user:ada@example.com"]}]
    auditConfigs: []
edited:
  bindings: [{role: roles/viewer, members: ["user:ada@example.com"]}]
  auditConfigs: null
drift: # nothing is taken away
  - call: "POST cloudresourcemanager.googleapis.com/v3/{name}:setIamPolicy"
    body:
      updateMask: bindings,auditConfigs
      policy:
        bindings: [{role: roles/viewer, members: ["user:ada@example.com", "user:eve@example.com"]}]
        auditConfigs: [{service: allServices, auditLogConfigs: [{logType: DATA_WRITE}]}]
remove:
  - {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:setIamPolicy", body: {policy: {version: 3}, updateMask: "bindings,auditConfigs"}}
deleted: {bindings: null, auditConfigs: null}
lacks:
  export: a policy is not a resource of its own
alternatives:
  spec.resourceRef: {kind: Organization, external: "100000000001"}
