minimal:
  spec: {organizationRef: {external: "100000000001"}, constraint: compute.vmExternalIpAccess, listPolicy: {deny: {all: true}}}
full:
  spec: {folderRef: {external: "300"}, constraint: compute.requireOsLogin, restorePolicy: {default: true}}
read:
  call: POST cloudresourcemanager.googleapis.com/v1/folders/300:getOrgPolicy
  body: &constraint {constraint: constraints/compute.requireOsLogin}
created: {restoreDefault: "*"}
edit:
  spec: {restorePolicy: null, booleanPolicy: {enforced: true}}
edited: {restoreDefault: null, booleanPolicy: {enforced: true}}
drift:
  - call: POST cloudresourcemanager.googleapis.com/v1/folders/300:setOrgPolicy
    body: {policy: {constraint: constraints/compute.requireOsLogin, booleanPolicy: {}}}
remove:
  - {call: "POST cloudresourcemanager.googleapis.com/v1/folders/300:clearOrgPolicy", body: *constraint}
deleted: {restoreDefault: null, booleanPolicy: null}
lacks:
  asset feed: Organization policies are in neither the resource feed nor the IAM feed.
