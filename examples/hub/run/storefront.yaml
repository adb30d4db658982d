apiVersion: run.cnrm.cloud.google.com/v1beta1
kind: RunService
metadata:
  name: storefront
  namespace: prod
spec:
  location: europe-west1
  ingress: INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER
  template:
    containers:
      - image: example.com/acme/storefront:1.0
