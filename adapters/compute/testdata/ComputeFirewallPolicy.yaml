serverNamed: true
minimal:
  spec: {folderRef: {external: "300000000003"}, shortName: teams}
full:
  spec: {organizationRef: {external: organizations/100000000001}, shortName: baseline, description: For everyone}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {parent: organizations/100000000001, shortName: baseline, description: For everyone}
status: {id: "{id}", ruleTupleCount: 8, selfLink: "https://www.googleapis.com/compute/v1/{name}"}
edit:
  spec: {description: For every project}
edited: {description: For every project}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {description: Mine}}
