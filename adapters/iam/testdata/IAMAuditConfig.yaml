minimal:
  spec:
    resourceRef: {kind: Organization, external: "100000000001"}
    service: allServices
    auditLogConfigs: [{logType: ADMIN_READ}]
full:
  spec:
    resourceRef: {kind: Project, external: projects/test-project}
    service: storage.googleapis.com
    auditLogConfigs: [{logType: DATA_READ, exemptedMembers: ["user:bob@example.com", "user:ada@example.com"]}, {logType: DATA_WRITE}]
read: {call: "POST cloudresourcemanager.googleapis.com/v1/{name}:getIamPolicy", body: {}}
created:
  auditConfigs:
    - service: storage.googleapis.com
      auditLogConfigs: [{logType: DATA_READ, exemptedMembers: ["user:ada@example.com", "user:bob@example.com"]}, {logType: DATA_WRITE}]
edit:
  spec: {auditLogConfigs: [{logType: DATA_READ}]}
edited:
  auditConfigs: [{service: storage.googleapis.com, auditLogConfigs: [{logType: DATA_READ, exemptedMembers: null}]}]
drift:
  - call: "POST cloudresourcemanager.googleapis.com/v1/{name}:setIamPolicy"
    body:
      updateMask: auditConfigs
      policy:
        auditConfigs: [{service: storage.googleapis.com, auditLogConfigs: [{logType: DATA_READ, exemptedMembers: ["user:eve@example.com"]}]}]
remove:
  - {call: "POST cloudresourcemanager.googleapis.com/v1/{name}:setIamPolicy", body: {policy: {version: 1}, updateMask: auditConfigs}}
deleted: {auditConfigs: null}
lacks:
  export: audit settings are not a resource of their own
alternatives:
  spec.resourceRef: {kind: Folder, external: "200000000002"}
