apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - firewalls.yaml
  - load-balancer.yaml
  - nat.yaml
  - network.yaml
  - private-services.yaml
  - shared-vpc.yaml
