# HTTPS for the storefront, which runs on Cloud Run.
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeRegionNetworkEndpointGroup
metadata:
  name: storefront
  namespace: prod
spec:
  region: europe-west1
  networkEndpointType: SERVERLESS
  cloudRun:
    serviceRef:
      name: storefront
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeBackendService
metadata:
  name: storefront
  namespace: prod
spec:
  location: global
  loadBalancingScheme: EXTERNAL_MANAGED
  backend:
    - group:
        networkEndpointGroupRef:
          external: projects/acme-prod/regions/europe-west1/networkEndpointGroups/storefront
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeURLMap
metadata:
  name: storefront
  namespace: prod
spec:
  location: global
  defaultService:
    backendServiceRef:
      name: storefront
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeManagedSSLCertificate
metadata:
  name: storefront
  namespace: prod
spec:
  managed:
    domains: [shop.example.com]
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeTargetHTTPSProxy
metadata:
  name: storefront
  namespace: prod
spec:
  location: global
  urlMapRef:
    name: storefront
  sslCertificates:
    - external: projects/acme-prod/global/sslCertificates/storefront
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeAddress
metadata:
  name: storefront
  namespace: prod
spec:
  location: global
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeForwardingRule
metadata:
  name: storefront
  namespace: prod
spec:
  location: global
  loadBalancingScheme: EXTERNAL_MANAGED
  portRange: "443"
  ipAddress:
    addressRef:
      name: storefront
  target:
    targetHTTPSProxyRef:
      name: storefront
