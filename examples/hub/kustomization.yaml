apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - compute
  - core
  - iam
  - namespaces
  - pubsub
  - storage
