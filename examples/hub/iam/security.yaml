apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: auditor
  namespace: security
spec:
  displayName: Reviews every project
