apiVersion: storage.cnrm.cloud.google.com/v1beta1
kind: StorageBucket
metadata:
  name: acme-releases
  namespace: management
spec:
  location: EU
  uniformBucketLevelAccess: true
  versioning:
    enabled: true
  lifecycleRule:
    - action:
        type: Delete
      condition:
        numNewerVersions: 10
---
apiVersion: storage.cnrm.cloud.google.com/v1beta1
kind: StorageBucket
metadata:
  name: acme-audit-logs
  namespace: security
spec:
  location: EU
  uniformBucketLevelAccess: true
  publicAccessPrevention: enforced
  retentionPolicy:
    retentionPeriod: 31536000
