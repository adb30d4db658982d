apiVersion: artifactregistry.cnrm.cloud.google.com/v1beta1
kind: ArtifactRegistryRepository
metadata:
  name: images
  namespace: management
spec:
  location: europe-west1
  format: DOCKER
