# A cluster that runs elsewhere, in the fleet of the management project.
apiVersion: containerattached.cnrm.cloud.google.com/v1beta1
kind: ContainerAttachedCluster
metadata:
  name: warehouse
  namespace: management
spec:
  location: europe-west1
  distribution: eks
  platformVersion: 1.30.0-gke.1
  oidcConfig:
    issuerUrl: https://oidc.warehouse.example.com
  fleet:
    projectRef:
      external: acme-management
