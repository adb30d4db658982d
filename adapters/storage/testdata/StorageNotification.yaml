given:
  - {kind: StorageBucket, metadata: {name: shop-uploads}}
  - {kind: PubSubTopic, metadata: {name: uploads}}
  - kind: IAMPolicyMember
    metadata: {name: storage-publishes}
    spec:
      resourceRef: {kind: PubSubTopic, name: uploads}
      role: roles/pubsub.publisher
      member: serviceAccount:service-248508250253@gs-project-accounts.iam.gserviceaccount.com
minimal:
  spec: {bucketRef: {external: shop-uploads}, topicRef: {external: projects/test-project/topics/uploads}, payloadFormat: NONE}
full:
  spec:
    bucketRef: {name: shop-uploads}
    topicRef: {name: uploads}
    payloadFormat: JSON_API_V1
    eventTypes: [OBJECT_FINALIZE, OBJECT_DELETE]
    objectNamePrefix: invoices/
    customAttributes: {team: shop}
read: {call: "GET storage.googleapis.com/storage/v1/b/{name}"}
created:
  topic: //pubsub.googleapis.com/projects/test-project/topics/uploads
  payload_format: JSON_API_V1
  event_types: [OBJECT_DELETE, OBJECT_FINALIZE]
  object_name_prefix: invoices/
  custom_attributes: {team: shop}
status: {notificationId: "{id}", selfLink: "https://www.googleapis.com/storage/v1/b/{name}"}
serverNamed: true
lacks:
  edit: the API has no update
  drift: the API has no update
  asset feed: Cloud Asset has no type for it
