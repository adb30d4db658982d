apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: shop
  namespace: prod
  annotations:
    cnrm.cloud.google.com/remove-default-node-pool: "true"
spec:
  location: europe-west1
  initialNodeCount: 1
  networkRef:
    name: shared
    namespace: vpc
  subnetworkRef:
    name: prod
    namespace: vpc
  ipAllocationPolicy:
    clusterSecondaryRangeName: pods
    servicesSecondaryRangeName: services
  privateClusterConfig:
    enablePrivateNodes: true
    masterIpv4CidrBlock: 172.16.0.0/28
  releaseChannel:
    channel: REGULAR
  workloadIdentityConfig:
    workloadPool: acme-prod.svc.id.goog
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: general
  namespace: prod
spec:
  location: europe-west1
  clusterRef:
    name: shop
  initialNodeCount: 1
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 5
  nodeConfig:
    machineType: e2-standard-4
