# The environments' projects use the subnetworks of the network's project.
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSharedVPCHostProject
metadata:
  name: host
  namespace: vpc
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSharedVPCServiceProject
metadata:
  name: dev
  namespace: vpc
spec:
  projectRef:
    external: acme-dev
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSharedVPCServiceProject
metadata:
  name: qa
  namespace: vpc
spec:
  projectRef:
    external: acme-qa
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSharedVPCServiceProject
metadata:
  name: prod
  namespace: vpc
spec:
  projectRef:
    external: acme-prod
