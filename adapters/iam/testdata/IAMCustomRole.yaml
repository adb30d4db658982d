minimal:
  spec: {title: Reader, permissions: [storage.objects.get]}
full:
  spec:
    resourceID: shop.packer
    title: Packer
    description: Packs orders
    stage: BETA
    permissions: [storage.objects.get, pubsub.subscriptions.consume]
read: {call: "GET iam.googleapis.com/v1/{name}"}
created:
  name: projects/test-project/roles/shop.packer
  title: Packer
  description: Packs orders
  stage: BETA
  includedPermissions: [pubsub.subscriptions.consume, storage.objects.get]
  deleted: null
status: {name: "{name}"}
edit:
  spec: {title: Night packer, description: "", stage: ALPHA, permissions: [storage.objects.list]}
edited: {title: Night packer, description: null, stage: null, includedPermissions: [storage.objects.list]}
drift:
  - call: "PATCH iam.googleapis.com/v1/{name}?updateMask=includedPermissions"
    body: {includedPermissions: [storage.objects.list, storage.objects.delete]}
deleted: {deleted: true}
