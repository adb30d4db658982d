apiVersion: dns.cnrm.cloud.google.com/v1beta1
kind: DNSManagedZone
metadata:
  name: example-com
  namespace: vpc
spec:
  dnsName: example.com.
  description: The public zone
---
apiVersion: dns.cnrm.cloud.google.com/v1beta1
kind: DNSRecordSet
metadata:
  name: shop
  namespace: vpc
spec:
  name: shop.example.com.
  type: A
  ttl: 300
  managedZoneRef:
    name: example-com
  rrdatasRefs:
    - kind: ComputeAddress
      name: storefront
      namespace: prod
