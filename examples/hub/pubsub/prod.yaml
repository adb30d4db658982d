apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubSchema
metadata:
  name: order
  namespace: prod
spec:
  type: AVRO
  definition: '{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "string"}]}'
---
apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubTopic
metadata:
  name: orders
  namespace: prod
  labels:
    environment: prod
spec:
  schemaSettings:
    schemaRef:
      name: order
    encoding: JSON
---
apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubSubscription
metadata:
  name: billing
  namespace: prod
spec:
  topicRef:
    name: orders
  ackDeadlineSeconds: 60
