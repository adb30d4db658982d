given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: DNSManagedZone, metadata: {name: shop}, spec: {dnsName: example.org., visibility: private}}
minimal:
  spec:
    managedZoneRef: {name: shop}
    name: api.example.org.
    type: A
    routingPolicy:
      primaryBackup:
        trickleRatio: 0.1
        enableGeoFencingForBackups: true
        primary:
          internalLoadBalancers:
            - ipAddressRef: {external: 10.0.0.9}
              ipProtocol: tcp
              port: "80"
              loadBalancerType: regionalL4ilb
              networkRef: {name: shop}
              projectRef: {external: test-project}
              regionRef: {external: europe-west1}
        backupGeo: [{location: us-east1, rrdatasRefs: [{external: 10.1.0.9}]}]
full:
  spec:
    managedZoneRef: {name: shop}
    name: www.example.org.
    type: A
    ttl: 30
    routingPolicy:
      enableGeoFencing: true
      geo: [{location: europe-west1, rrdatasRefs: [{external: 10.0.0.1}]}]
read: {call: "GET dns.googleapis.com/dns/v1/{name}"}
created: {routingPolicy: {geo: {enableFencing: true, items: [{location: europe-west1, rrdatas: [10.0.0.1]}]}}}
edit:
  spec:
    routingPolicy:
      enableGeoFencing: false
      geo: null
      wrr: [{weight: 0, rrdatasRefs: [{external: 10.0.0.1}]}, {weight: 2.5, rrdatasRefs: [{external: 10.0.0.2}]}]
edited: {rrdatas: null, routingPolicy: {geo: null, wrr: {items: [{weight: 0}, {weight: 2.5, rrdatas: [10.0.0.2]}]}}}
drift:
  - call: POST dns.googleapis.com/dns/v1/projects/test-project/managedZones/shop/changes
    body:
      deletions:
        - {name: www.example.org., type: A, ttl: 30, routingPolicy: {wrr: {items: [{weight: 0, rrdatas: [10.0.0.1]}, {weight: 2.5, rrdatas: [10.0.0.2]}]}}}
      additions: [{name: www.example.org., type: A, ttl: 30, rrdatas: [10.9.9.9]}]
remove:
  - call: POST dns.googleapis.com/dns/v1/projects/test-project/managedZones/shop/changes
    body:
      deletions:
        - {name: www.example.org., type: A, ttl: 30, routingPolicy: {geo: {enableFencing: true, items: [{location: europe-west1, rrdatas: [10.0.0.1]}]}}}
lacks:
  asset feed: Google does not document how Cloud Asset names a record set.
