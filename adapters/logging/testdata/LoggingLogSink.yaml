given:
  - {kind: PubSubTopic, metadata: {name: logs}}
  - {kind: BigQueryDataset, metadata: {name: logs}}
minimal:
  spec: {destination: {pubSubTopicRef: {name: logs}}, filter: severity>=ALERT}
full:
  spec:
    projectRef: {external: test-project}
    description: Keeps the errors
    destination: {pubSubTopicRef: {external: pubsub.googleapis.com/projects/test-project/topics/logs}}
    filter: severity>=ERROR
    disabled: true
    exclusions: [{name: probes, filter: 'httpRequest.userAgent:"probe"'}]
read: {call: "GET logging.googleapis.com/v2/{name}"}
created: {destination: pubsub.googleapis.com/projects/test-project/topics/logs, disabled: true, exclusions: [{name: probes}]}
status: {writerIdentity: "serviceAccount:cloud-logs@system.gserviceaccount.com"}
edit:
  spec:
    destination: {pubSubTopicRef: null, bigQueryDatasetRef: {name: logs}}
    bigqueryOptions: {usePartitionedTables: true}
    uniqueWriterIdentity: true
    disabled: false
    exclusions: []
edited: {destination: bigquery.googleapis.com/projects/test-project/datasets/logs, disabled: null, exclusions: null}
drift:
  - {call: "PATCH logging.googleapis.com/v2/{name}?updateMask=disabled&uniqueWriterIdentity=true", body: {disabled: true}}
