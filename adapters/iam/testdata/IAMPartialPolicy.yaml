given:
  - {kind: IAMServiceAccount, metadata: {name: deployer}}
  - {kind: PubSubTopic, metadata: {name: orders}}
minimal:
  spec:
    resourceRef: {kind: Project, external: projects/test-project}
    bindings: [{role: roles/viewer, members: [{member: "group:Auditors@example.com"}]}]
full:
  spec:
    resourceRef: {kind: PubSubTopic, name: orders}
    bindings:
      - role: roles/pubsub.publisher
        members: [{memberFrom: {serviceAccountRef: {name: deployer}}}, {member: "user:ada@example.com"}]
        condition: {title: This century, description: For now, expression: 'request.time < timestamp("2100-01-01T00:00:00Z")'}
      - {role: roles/pubsub.viewer, members: [{member: "user:ada@example.com"}]}
read: {call: "GET pubsub.googleapis.com/v1/{name}:getIamPolicy?options.requestedPolicyVersion=3"}
created:
  bindings: &granted
    - role: roles/pubsub.publisher
      members: ["serviceAccount:deployer@test-project.iam.gserviceaccount.com", "user:ada@example.com"]
      condition: {title: This century, description: For now}
    - {role: roles/pubsub.viewer, members: ["user:ada@example.com"]}
status: {allBindings: *granted, lastAppliedBindings: *granted}
edit:
  spec:
    bindings: [{role: roles/pubsub.publisher, members: [{member: "user:ada@example.com"}, {member: "user:bob@example.com"}]}]
edited:
  bindings: [{role: roles/pubsub.publisher, members: ["user:ada@example.com", "user:bob@example.com"], condition: null}]
drift: &revoke
  - {call: "POST pubsub.googleapis.com/v1/{name}:setIamPolicy", body: {policy: {version: 3, etag: "{etag}"}}}
remove: *revoke
deleted: {bindings: null}
lacks:
  export: grants are not a resource of their own
alternatives:
  spec.resourceRef: {kind: Folder, external: "200000000002"}
