apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeFirewall
metadata:
  name: ssh-from-iap
  namespace: vpc
spec:
  networkRef:
    name: shared
  sourceRanges: [35.235.240.0/20]
  allow:
    - protocol: tcp
      ports: ["22"]
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeFirewall
metadata:
  name: health-checks
  namespace: vpc
spec:
  networkRef:
    name: shared
  sourceRanges: [35.191.0.0/16, 130.211.0.0/22]
  targetTags: [web]
  allow:
    - protocol: tcp
      ports: ["8080"]
