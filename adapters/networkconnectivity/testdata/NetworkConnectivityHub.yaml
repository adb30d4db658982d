minimal:
  spec: {}
full:
  metadata: {labels: {team: network}}
  spec: {projectRef: {external: test-project}, description: All sites}
read: {call: "GET networkconnectivity.googleapis.com/v1/{name}"}
created: {description: All sites, labels: {team: network}}
status: {state: ACTIVE, uniqueId: "*"}
edit:
  metadata: {labels: {team: platform}}
  spec: {description: Most sites}
edited: {description: Most sites, labels: {team: platform}}
drift:
  - {call: "PATCH networkconnectivity.googleapis.com/v1/{name}?updateMask=description", body: {description: Mine}}
