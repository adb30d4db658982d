given:
  - {kind: NetworkConnectivityHub, metadata: {name: sites}, spec: {}}
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec:
    location: europe-west1
    hubRef: {external: sites}
    linkedInterconnectAttachments: {uris: [{external: to-the-office}], siteToSiteDataTransfer: false}
full:
  metadata: {labels: {team: network}}
  spec:
    projectRef: {external: test-project}
    location: global
    description: The shop
    hubRef: {name: sites}
    linkedVPCNetwork: {uriRef: {name: shop}, excludeExportRanges: [10.9.0.0/24]}
read: {call: "GET networkconnectivity.googleapis.com/v1/{name}"}
created:
  hub: projects/test-project/locations/global/hubs/sites
  linkedVpcNetwork: {uri: projects/test-project/global/networks/shop, excludeExportRanges: [10.9.0.0/24]}
status: {state: ACTIVE, uniqueId: "*"}
edit:
  spec: {description: The only shop}
edited: {description: The only shop, labels: {team: network}}
drift:
  - {call: "PATCH networkconnectivity.googleapis.com/v1/{name}?updateMask=labels", body: {labels: {team: other}}}
