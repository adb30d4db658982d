given:
  - {kind: ComputeSharedVPCHostProject, metadata: {name: host}}
minimal:
  spec: {projectRef: {external: office-project}}
full:
  spec: {projectRef: {external: projects/shop-project}}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project/getXpnResources}
created: {resources: [{id: office-project}, {id: shop-project}]}
remove:
  - {call: POST compute.googleapis.com/compute/v1/projects/test-project/disableXpnResource, body: {xpnResource: {id: shop-project, type: PROJECT}}}
deleted: {resources: [{id: office-project}]}
lacks:
  edit: A project is attached or it is not.
  drift: A project is attached or it is not.
alternatives: {spec.deletionPolicy: ABANDON}
