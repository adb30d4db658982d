full:
  spec: {resourceID: shop-worker, displayName: Worker, description: Works in the shop, disabled: true}
read: {call: "GET iam.googleapis.com/v1/{name}"}
created: {email: shop-worker@test-project.iam.gserviceaccount.com, displayName: Worker, disabled: true}
status:
  email: shop-worker@test-project.iam.gserviceaccount.com
  member: serviceAccount:shop-worker@test-project.iam.gserviceaccount.com
  name: "{name}"
  externalRef: "{name}"
  uniqueId: "*"
edit:
  spec: {displayName: Night worker, description: "", disabled: false}
edited: {displayName: Night worker, description: null, disabled: null}
drift:
  - {call: "POST iam.googleapis.com/v1/{name}:disable", body: {}}
