minimal:
  metadata: {annotations: {cnrm.cloud.google.com/project-id: other-host}}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project}
created: {xpnProjectStatus: HOST}
remove:
  - {call: POST compute.googleapis.com/compute/v1/projects/test-project/disableXpnHost}
deleted: {xpnProjectStatus: UNSPECIFIED_XPN_PROJECT_STATUS}
lacks:
  edit: It has no fields.
  drift: It has no fields.
