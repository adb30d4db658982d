given:
  - {kind: PubSubTopic, metadata: {name: orders}}
  - {kind: StorageBucket, metadata: {name: order-archive}}
  - {kind: BigQueryDataset, metadata: {name: shop}}
  - {kind: BigQueryTable, metadata: {name: orders}, spec: {datasetRef: {name: shop}}}
minimal:
  spec:
    topicRef: {name: orders}
    cloudStorageConfig: {bucketRef: {external: "gs://order-archive"}, avroConfig: {}, maxBytes: 2048, state: ACTIVE}
full:
  spec:
    topicRef: {external: //pubsub.googleapis.com/projects/test-project/topics/orders}
    bigqueryConfig: {tableRef: {name: orders}, writeMetadata: true}
read: {call: "GET pubsub.googleapis.com/v1/{name}"}
created:
  bigqueryConfig: {table: test-project.shop.orders, writeMetadata: true}
edit:
  spec:
    bigqueryConfig: {}
    cloudStorageConfig: {bucketRef: {name: order-archive}, filenamePrefix: orders, maxDuration: 120s, avroConfig: {writeMetadata: true}}
edited:
  bigqueryConfig: null
  cloudStorageConfig: {bucket: order-archive, filenamePrefix: orders, avroConfig: {writeMetadata: true}, textConfig: null}
drift:
  - call: "PATCH pubsub.googleapis.com/v1/{name}"
    body: {subscription: {cloudStorageConfig: {bucket: order-archive, textConfig: {}}}, updateMask: cloudStorageConfig}
