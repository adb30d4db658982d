given:
  - {kind: PubSubTopic, metadata: {name: inventory}}
  - {kind: PubSubTopic, metadata: {name: archive}}
minimal:
  spec: {assetTypes: [storage.googleapis.com/Bucket], feedOutputConfig: {pubsubDestination: {topicRef: {name: inventory}}}}
full:
  spec:
    projectRef: {external: other-project}
    assetNames: [//storage.googleapis.com/invoices]
    assetTypes: [compute.googleapis.com/Instance]
    contentType: RELATIONSHIP
    relationshipTypes: [INSTANCE_TO_INSTANCEGROUP]
    condition: {title: Deletions, description: Only these, location: feeds.yaml, expression: temporal_asset.deleted}
    feedOutputConfig: {pubsubDestination: {topicRef: {name: inventory}}}
read: {call: "GET cloudasset.googleapis.com/v1/{name}"}
created: {contentType: RELATIONSHIP, condition: {title: Deletions}, feedOutputConfig: {pubsubDestination: {topic: projects/test-project/topics/inventory}}}
status: {externalRef: projects/other-project/feeds/full}
edit:
  spec: {condition: {expression: "!temporal_asset.deleted"}, feedOutputConfig: {pubsubDestination: {topicRef: {name: archive}}}}
edited:
  assetTypes: [compute.googleapis.com/Instance]
  condition: {title: Deletions, expression: "!temporal_asset.deleted"}
  feedOutputConfig: {pubsubDestination: {topic: projects/test-project/topics/archive}}
drift:
  - {call: "PATCH cloudasset.googleapis.com/v1/{name}", body: {updateMask: assetTypes, feed: {assetTypes: [".*"]}}}
lacks:
  asset feed: Cloud Asset has no type for its own feeds.
