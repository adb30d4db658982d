apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubSchema
metadata:
  name: order
  namespace: dev
spec:
  type: AVRO
  definition: '{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "string"}]}'
---
apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubTopic
metadata:
  name: orders
  namespace: dev
  labels:
    environment: dev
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
  namespace: dev
spec:
  topicRef:
    name: orders
  ackDeadlineSeconds: 60
