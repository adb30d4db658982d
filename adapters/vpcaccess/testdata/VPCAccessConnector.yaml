given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: small}, spec: {region: europe-west1, ipCidrRange: 10.0.0.0/28, networkRef: {name: shop}}}
minimal:
  spec: {location: europe-west1, networkRef: {name: shop}, ipCidrRange: 10.8.0.0/28}
full:
  spec:
    projectRef: {external: test-project}
    location: europe-west1
    subnet: {nameRef: {name: small}, projectRef: {external: test-project}}
    machineType: e2-standard-4
    minThroughput: 300
    maxInstances: 6
    maxThroughput: 400
read: {call: "GET vpcaccess.googleapis.com/v1/{name}"}
created: {subnet: {name: small, projectId: test-project}, minInstances: 3, maxInstances: 6}
status: {selfLink: "{name}", state: READY}
lacks:
  edit: every field is immutable
  drift: every field is immutable
