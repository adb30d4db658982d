minimal:
  spec: {dnsName: 168.192.in-addr.arpa., visibility: private, reverseLookup: true}
full:
  spec:
    dnsName: services.example.org.
    visibility: private
    serviceDirectoryConfig: {namespace: {namespaceUrl: projects/test-project/locations/europe-west1/namespaces/shop}}
read: {call: "GET dns.googleapis.com/dns/v1/{name}"}
created:
  serviceDirectoryConfig: {namespace: {namespaceUrl: "https://servicedirectory.googleapis.com/v1/projects/test-project/locations/europe-west1/namespaces/shop"}}
edit:
  spec: {description: The shop's services}
edited: {description: The shop's services}
drift:
  - {call: "PATCH dns.googleapis.com/dns/v1/{name}", body: {description: Unused}}
