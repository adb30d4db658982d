apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: billing-worker
  namespace: dev
spec:
  displayName: Bills each order
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: billing-worker-subscribes
  namespace: dev
spec:
  resourceRef:
    kind: PubSubSubscription
    name: billing
  role: roles/pubsub.subscriber
  memberFrom:
    serviceAccountRef:
      name: billing-worker
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: auditor-reviews
  namespace: dev
spec:
  resourceRef:
    kind: Project
    external: acme-dev
  role: roles/iam.securityReviewer
  memberFrom:
    serviceAccountRef:
      name: auditor
      namespace: security
