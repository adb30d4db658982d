apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeNetwork
metadata:
  name: shared
  namespace: vpc
spec:
  autoCreateSubnetworks: false
  routingMode: GLOBAL
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSubnetwork
metadata:
  name: dev
  namespace: vpc
spec:
  region: europe-west1
  networkRef:
    name: shared
  ipCidrRange: 10.1.0.0/20
  privateIpGoogleAccess: true
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSubnetwork
metadata:
  name: qa
  namespace: vpc
spec:
  region: europe-west1
  networkRef:
    name: shared
  ipCidrRange: 10.2.0.0/20
  privateIpGoogleAccess: true
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSubnetwork
metadata:
  name: prod
  namespace: vpc
spec:
  region: europe-west1
  networkRef:
    name: shared
  ipCidrRange: 10.3.0.0/20
  privateIpGoogleAccess: true
  secondaryIpRange:
    - rangeName: pods
      ipCidrRange: 10.64.0.0/14
    - rangeName: services
      ipCidrRange: 10.68.0.0/20
  logConfig:
    flowSampling: 0.5
