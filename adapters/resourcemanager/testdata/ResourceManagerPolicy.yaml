minimal:
  spec: {constraint: compute.requireOsLogin, booleanPolicy: {enforced: false}}
full:
  spec:
    projectRef: {external: test-project}
    constraint: constraints/gcp.resourceLocations
    version: 1
    listPolicy: {allow: {values: ["in:eu-locations", "in:us-locations"]}, inheritFromParent: true, suggestedValue: europe-west1}
read:
  call: POST cloudresourcemanager.googleapis.com/v1/projects/test-project:getOrgPolicy
  body: &constraint {constraint: constraints/gcp.resourceLocations}
created: {version: 1, listPolicy: {allowedValues: ["in:eu-locations", "in:us-locations"], inheritFromParent: true, suggestedValue: europe-west1}}
status: {etag: "*", updateTime: "*"}
edit:
  spec: {listPolicy: {allow: null, deny: {values: ["in:asia-locations"]}, inheritFromParent: null}}
edited: {listPolicy: {allowedValues: null, deniedValues: ["in:asia-locations"], inheritFromParent: null}}
drift:
  - call: POST cloudresourcemanager.googleapis.com/v1/projects/test-project:setOrgPolicy
    body: {policy: {constraint: constraints/gcp.resourceLocations, listPolicy: {allValues: ALLOW}}}
remove:
  - {call: "POST cloudresourcemanager.googleapis.com/v1/projects/test-project:clearOrgPolicy", body: *constraint}
deleted: {listPolicy: null}
lacks:
  asset feed: Organization policies are in neither the resource feed nor the IAM feed.
