given:
  - {kind: StorageBucket, metadata: {name: log-archive}}
  - {kind: LoggingLogBucket, metadata: {name: central}, spec: {location: global}}
minimal:
  spec: {organizationRef: {external: "100000000001"}, destination: {storageBucketRef: {external: log-archive}}}
full:
  spec: {folderRef: {external: folders/200000000002}, includeChildren: true, destination: {storageBucketRef: {name: log-archive}}}
read: {call: "GET logging.googleapis.com/v2/{name}"}
created: {resourceName: folders/200000000002/sinks/full, destination: storage.googleapis.com/log-archive, includeChildren: true}
status: {writerIdentity: "serviceAccount:service-folder-200000000002@gcp-sa-logging.iam.gserviceaccount.com"}
edit:
  spec: {destination: {storageBucketRef: null, loggingLogBucketRef: {name: central}}}
edited: {destination: logging.googleapis.com/projects/test-project/locations/global/buckets/central}
drift:
  - {call: "PATCH logging.googleapis.com/v2/{name}?updateMask=destination", body: {destination: storage.googleapis.com/elsewhere}}
