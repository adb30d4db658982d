given:
  - {kind: LoggingLogBucket, metadata: {name: shop}, spec: {location: global}}
minimal:
  spec: {filter: severity>=ERROR}
full:
  spec:
    projectRef: {external: test-project}
    resourceID: shop/latency
    description: Time to answer
    filter: resource.type="http_load_balancer"
    loggingLogBucketRef: {name: shop}
    valueExtractor: EXTRACT(httpRequest.latency)
    labelExtractors: {method: EXTRACT(httpRequest.requestMethod), code: EXTRACT(httpRequest.status)}
    bucketOptions: {linearBuckets: {numFiniteBuckets: 10, width: 0.5, offset: 0}}
    metricDescriptor:
      metricKind: DELTA
      valueType: DISTRIBUTION
      unit: s
      launchStage: BETA
      metadata: {samplePeriod: 10s}
      labels: [{key: method, valueType: STRING}, {key: code, valueType: INT64}]
read: {call: "GET logging.googleapis.com/v2/{name}"}
created: {name: shop/latency, bucketName: projects/test-project/locations/global/buckets/shop, bucketOptions: {linearBuckets: {width: 0.5}}}
status: {metricDescriptor: {type: logging.googleapis.com/user/shop/latency}}
edit:
  spec: {bucketOptions: {linearBuckets: null, explicitBuckets: {bounds: [0.1, 1, 10]}}}
edited: {disabled: null, description: Time to answer, bucketOptions: {linearBuckets: null, explicitBuckets: {bounds: [0.1, 1, 10]}}}
drift:
  - call: "PUT logging.googleapis.com/v2/{name}"
    body:
      filter: severity>=ERROR
      valueExtractor: EXTRACT(httpRequest.latency)
      bucketOptions: {explicitBuckets: {bounds: [1]}}
      metricDescriptor: {metricKind: DELTA, valueType: DISTRIBUTION}
