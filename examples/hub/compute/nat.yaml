apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeRouter
metadata:
  name: europe
  namespace: vpc
spec:
  region: europe-west1
  networkRef:
    name: shared
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeRouterNAT
metadata:
  name: egress
  namespace: vpc
spec:
  region: europe-west1
  routerRef:
    name: europe
  natIpAllocateOption: AUTO_ONLY
  sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES
