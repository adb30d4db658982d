given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: true}}
  - kind: ComputeInstanceTemplate
    metadata: {name: web}
    spec:
      machineType: e2-small
      disk: [{sourceImageRef: {external: debian-cloud/debian-13}, diskType: pd-balanced}]
      networkInterface: [{networkRef: {name: shop}}]
  - {kind: ComputeInstance, metadata: {name: blue}, spec: {zone: europe-west1-b, instanceTemplateRef: {name: web}}}
  - {kind: ComputeInstance, metadata: {name: green}, spec: {zone: europe-west1-b, instanceTemplateRef: {name: web}}}
minimal:
  spec: {zone: europe-west1-b}
full:
  spec:
    zone: europe-west1-b
    description: Web servers
    networkRef: {name: shop}
    namedPort: [{name: web, port: 80}]
    instances: [{name: blue}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {size: 1, namedPorts: [{name: web, port: 80}]}
status: {size: 1}
edit:
  spec: {namedPort: [{name: web, port: 8000}], instances: [{name: green}, {external: blue}]}
edited: {size: 2, namedPorts: [{name: web, port: 8000}]}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/removeInstances", body: {instances: [{instance: projects/test-project/zones/europe-west1-b/instances/green}]}}
