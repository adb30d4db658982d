apiVersion: monitoring.cnrm.cloud.google.com/v1beta1
kind: MonitoringNotificationChannel
metadata:
  name: on-call
  namespace: prod
spec:
  type: email
  labels:
    email_address: on-call@example.com
---
apiVersion: monitoring.cnrm.cloud.google.com/v1beta1
kind: MonitoringAlertPolicy
metadata:
  name: billing-backlog
  namespace: prod
spec:
  displayName: Billing is behind
  combiner: OR
  notificationChannels:
    - name: on-call
  conditions:
    - displayName: Orders wait for over ten minutes
      conditionThreshold:
        filter: metric.type="pubsub.googleapis.com/subscription/oldest_unacked_message_age" AND resource.type="pubsub_subscription"
        comparison: COMPARISON_GT
        thresholdValue: 600
        duration: 60s
