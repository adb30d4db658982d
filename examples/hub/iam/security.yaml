apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: auditor
  namespace: security
spec:
  displayName: Reviews every project
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: sink-writes-audit-logs
  namespace: security
spec:
  resourceRef:
    kind: StorageBucket
    name: acme-audit-logs
  role: roles/storage.objectCreator
  memberFrom:
    logSinkRef:
      name: audit
