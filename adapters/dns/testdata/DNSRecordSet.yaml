given:
  - {kind: DNSManagedZone, metadata: {name: shop}, spec: {dnsName: example.org.}}
minimal:
  spec: {managedZoneRef: {external: shop}, name: "*.example.org.", type: TXT, rrdatas: [two words, '"One Phrase"']}
full:
  spec: {managedZoneRef: {name: shop}, name: WWW.example.org., type: AAAA, ttl: 300, rrdatas: ["2001:DB8:0::1"]}
read: {call: "GET dns.googleapis.com/dns/v1/{name}"}
created: {name: www.example.org., ttl: 300, rrdatas: ["2001:db8::1"]}
edit:
  spec: {ttl: 60, rrdatas: [], rrdatasRefs: [{external: "2001:db8::2"}, {external: "2001:db8::3"}]}
edited: {ttl: 60, rrdatas: ["2001:db8::2", "2001:db8::3"]}
drift:
  - call: POST dns.googleapis.com/dns/v1/projects/test-project/managedZones/shop/changes
    body:
      deletions: [{name: www.example.org., type: AAAA, ttl: 60, rrdatas: ["2001:db8::2", "2001:db8::3"]}]
      additions: [{name: www.example.org., type: AAAA, ttl: 60, routingPolicy: {wrr: {items: [{weight: 1, rrdatas: ["2001:db8::bad"]}]}}}]
remove:
  - call: POST dns.googleapis.com/dns/v1/projects/test-project/managedZones/shop/changes
    body: {deletions: [{name: www.example.org., type: AAAA, ttl: 300, rrdatas: ["2001:db8::1"]}]}
lacks:
  asset feed: Google does not document how Cloud Asset names a record set.
