apiVersion: networkconnectivity.cnrm.cloud.google.com/v1beta1
kind: NetworkConnectivityHub
metadata:
  name: acme
  namespace: vpc
spec:
  description: Joins the networks
---
apiVersion: networkconnectivity.cnrm.cloud.google.com/v1beta1
kind: NetworkConnectivitySpoke
metadata:
  name: shared
  namespace: vpc
spec:
  location: global
  hubRef:
    name: acme
  linkedVPCNetwork:
    uriRef:
      name: shared
