minimal:
  metadata: {name: unclaimed-minimal}
  spec: {name: Minimal}
full:
  metadata:
    labels: {env: prod}
    annotations: {cnrm.cloud.google.com/auto-create-network: "false"}
  spec:
    resourceID: unclaimed-shop
    name: Web shop
    organizationRef: {external: "100000000001"}
    billingAccountRef: {external: 0A0A0A-1B1B1B-2C2C2C}
read: {call: "GET cloudresourcemanager.googleapis.com/v3/{name}"}
created: {displayName: Web shop, parent: organizations/100000000001, labels: {env: prod}, state: ACTIVE}
status: {number: "*"}
edit:
  metadata: {labels: {env: staging}}
  spec: {name: Old web shop, organizationRef: null, folderRef: {external: "300"}, billingAccountRef: {external: billingAccounts/3D3D3D-4E4E4E-5F5F5F}}
edited: {displayName: Old web shop, parent: folders/300, labels: {env: staging}}
drift:
  - {call: "POST cloudresourcemanager.googleapis.com/v3/{name}:move", body: {destinationParent: folders/400}}
  - {call: "PATCH cloudresourcemanager.googleapis.com/v3/{name}?updateMask=labels", body: {}}
deleted: {state: DELETE_REQUESTED}
