# Gives Cloud SQL addresses in the shared network.
apiVersion: servicenetworking.cnrm.cloud.google.com/v1beta1
kind: ServiceNetworkingConnection
metadata:
  name: private-services
  namespace: vpc
spec:
  networkRef:
    name: shared
  service: servicenetworking.googleapis.com
  reservedPeeringRanges:
    - name: private-services
