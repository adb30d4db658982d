given:
  - {kind: PubSubTopic, metadata: {name: inventory}}
minimal:
  spec:
    organizationRef: {external: organizations/100000000001}
    assetTypes: [storage.googleapis.com/Bucket]
    feedOutputConfig: {pubsubDestination: {topicRef: {name: inventory}}}
full:
  spec:
    folderRef: {external: folders/300}
    assetTypes: [storage.googleapis.com/Bucket]
    contentType: RESOURCE
    feedOutputConfig: {pubsubDestination: {topicRef: {external: projects/test-project/topics/inventory}}}
read: {call: "GET cloudasset.googleapis.com/v1/{name}"}
created: {name: folders/300/feeds/full, contentType: RESOURCE}
edit:
  spec: {assetTypes: [storage.googleapis.com/Bucket, pubsub.googleapis.com/Topic]}
edited: {assetTypes: [storage.googleapis.com/Bucket, pubsub.googleapis.com/Topic]}
drift:
  - {call: "PATCH cloudasset.googleapis.com/v1/{name}", body: {updateMask: assetTypes, feed: {assetTypes: [".*"]}}}
lacks:
  asset feed: Cloud Asset has no type for its own feeds.
