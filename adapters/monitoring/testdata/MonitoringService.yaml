minimal:
  spec: {}
full:
  metadata: {labels: {team: shop}}
  spec:
    projectRef: {external: projects/test-project}
    displayName: Checkout
    telemetry: {resourceName: //run.googleapis.com/projects/test-project/locations/europe-west1/services/checkout}
read: {call: "GET monitoring.googleapis.com/v3/{name}"}
created: {displayName: Checkout, custom: "*", userLabels: {team: shop}, telemetry: {resourceName: "*"}}
edit:
  spec: {displayName: Till, telemetry: {}}
edited: {displayName: Till, telemetry: null}
drift:
  - {call: "PATCH monitoring.googleapis.com/v3/{name}?updateMask=displayName", body: {displayName: Other}}
lacks:
  asset feed: Cloud Asset has no type for services
