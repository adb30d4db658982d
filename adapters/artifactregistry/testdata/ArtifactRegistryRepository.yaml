minimal:
  spec: {location: europe-west1, format: MAVEN, mavenConfig: {versionPolicy: RELEASE}}
full:
  metadata: {labels: {team: shop}}
  spec:
    location: europe-west1
    format: DOCKER
    description: The shop's images
    dockerConfig: {immutableTags: true}
    cleanupPolicyDryRun: true
    cleanupPolicies:
      - {id: old, action: DELETE, condition: {olderThan: 2592000.0s}}
      - {id: newest, action: KEEP, mostRecentVersions: {keepCount: 5}}
read: {call: "GET artifactregistry.googleapis.com/v1/{name}"}
created:
  labels: {team: shop}
  cleanupPolicies: {old: {condition: {olderThan: 2592000s}}, newest: {mostRecentVersions: {keepCount: 5}}}
status: {name: full, createTime: "*"}
edit:
  spec:
    dockerConfig: {immutableTags: false}
    cleanupPolicies: [{id: old, action: DELETE, condition: {tagState: UNTAGGED}}]
edited:
  dockerConfig: {immutableTags: null}
  cleanupPolicies: {old: {condition: {tagState: UNTAGGED, olderThan: null}}, newest: null}
drift:
  - call: "PATCH artifactregistry.googleapis.com/v1/{name}?updateMask=cleanupPolicies"
    body: {cleanupPolicies: {old: {id: old, action: DELETE, condition: {tagState: ANY}}}}
