given:
  - {kind: Folder, metadata: {name: teams}, spec: {displayName: Teams, organizationRef: {external: "100000000001"}}}
minimal:
  metadata: {annotations: {cnrm.cloud.google.com/organization-id: "100000000001"}}
  spec: {displayName: Sandboxes}
full:
  spec: {displayName: Payments, folderRef: {name: teams}}
read: {call: "GET cloudresourcemanager.googleapis.com/v3/{name}"}
created: {displayName: Payments, state: ACTIVE}
status: {name: "{name}", folderId: "{id}", lifecycleState: ACTIVE, createTime: "*"}
edit:
  spec: {displayName: Finance, folderRef: null, organizationRef: {external: organizations/100000000001}}
edited: {displayName: Finance, parent: organizations/100000000001}
drift:
  - {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:move", body: {destinationParent: folders/400}}
  - {call: "PATCH cloudresourcemanager.googleapis.com/v3/{name}?updateMask=displayName", body: {displayName: Mine now}}
deleted: {state: DELETE_REQUESTED}
serverNamed: true
