minimal:
  spec: {organizationRef: {external: organizations/100000000001}, filter: severity<INFO}
full:
  metadata: {annotations: {cnrm.cloud.google.com/project-id: test-project}}
  spec: {folderRef: {external: "200000000002"}, filter: severity<WARNING}
read: {call: "GET logging.googleapis.com/v2/folders/200000000002/exclusions/full"}
created: {filter: severity<WARNING}
edit:
  spec: {description: Too many to keep}
edited: {description: Too many to keep, filter: severity<WARNING}
drift:
  - {call: "PATCH logging.googleapis.com/v2/{name}?updateMask=filter", body: {filter: severity<EMERGENCY}}
lacks:
  asset feed: Cloud Asset has no type for exclusions.
