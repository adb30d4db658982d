minimal:
  spec: {location: global}
full:
  spec:
    projectRef: {external: projects/test-project}
    location: global
    resourceID: builders
    displayName: Builders
    description: Continuous integration
    disabled: true
read: {call: "GET iam.googleapis.com/v1/{name}"}
created: {displayName: Builders, description: Continuous integration, disabled: true, state: ACTIVE}
status: {state: ACTIVE}
edit:
  spec: {displayName: Night builders, description: "", disabled: false}
edited: {displayName: Night builders, description: null, disabled: null}
drift:
  - {call: "PATCH iam.googleapis.com/v1/{name}?updateMask=disabled", body: {disabled: true}}
deleted: {state: DELETED}
