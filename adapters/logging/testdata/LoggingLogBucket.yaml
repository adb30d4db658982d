minimal:
  spec: {location: global}
full:
  spec: {projectRef: {external: projects/test-project}, location: europe-west1, description: Shop logs, retentionDays: 90, locked: false}
read: {call: "GET logging.googleapis.com/v2/{name}"}
created: {retentionDays: 90, lifecycleState: ACTIVE}
status: {lifecycleState: ACTIVE, createTime: "*"}
edit:
  spec: {retentionDays: 365, enableAnalytics: true}
edited: {retentionDays: 365, analyticsEnabled: true}
drift:
  - {call: "PATCH logging.googleapis.com/v2/{name}?updateMask=retentionDays", body: {retentionDays: 1}}
deleted: {lifecycleState: DELETE_REQUESTED}
