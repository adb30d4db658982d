given:
  - {kind: PubSubTopic, metadata: {name: orders}}
  - {kind: PubSubTopic, metadata: {name: dead-letters}}
minimal:
  spec: {topicRef: {external: orders}}
full:
  spec:
    topicRef: {name: orders}
    ackDeadlineSeconds: 30
    enableMessageOrdering: true
    filter: attributes.shop = "north"
    messageRetentionDuration: 86400s
    retainAckedMessages: true
    expirationPolicy: {ttl: ""}
    retryPolicy: {minimumBackoff: 5s, maximumBackoff: 60s}
    deadLetterPolicy: {deadLetterTopicRef: {name: dead-letters}, maxDeliveryAttempts: 7}
    pushConfig:
      pushEndpoint: https://shop.example.com/push
      attributes: {}
      noWrapper: {writeMetadata: false}
      oidcToken: {serviceAccountEmail: push@test-project.iam.gserviceaccount.com, audience: shop}
read: {call: "GET pubsub.googleapis.com/v1/{name}"}
created:
  topic: projects/test-project/topics/orders
  ackDeadlineSeconds: 30
  expirationPolicy: {ttl: null}
  deadLetterPolicy: {deadLetterTopic: projects/test-project/topics/dead-letters, maxDeliveryAttempts: 7}
  pushConfig: {pushEndpoint: "https://shop.example.com/push", noWrapper: "*", oidcToken: {audience: shop}}
edit:
  spec:
    ackDeadlineSeconds: 0
    enableExactlyOnceDelivery: true
    retainAckedMessages: false
    retryPolicy: {minimumBackoff: null, maximumBackoff: 120s}
    deadLetterPolicy: {}
    pushConfig: {}
edited:
  ackDeadlineSeconds: 10
  enableExactlyOnceDelivery: true
  retainAckedMessages: null
  expirationPolicy: {ttl: null}
  retryPolicy: {minimumBackoff: 5s, maximumBackoff: 120s}
  deadLetterPolicy: null
  pushConfig: {pushEndpoint: null}
drift:
  - call: "PATCH pubsub.googleapis.com/v1/{name}"
    body: {subscription: {expirationPolicy: {ttl: 864000s}}, updateMask: expirationPolicy}
