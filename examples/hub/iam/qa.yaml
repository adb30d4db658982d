apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: billing-worker
  namespace: qa
spec:
  displayName: Bills each order
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: billing-worker-subscribes
  namespace: qa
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
  namespace: qa
spec:
  resourceRef:
    kind: Project
    external: acme-qa
  role: roles/iam.securityReviewer
  memberFrom:
    serviceAccountRef:
      name: auditor
      namespace: security
