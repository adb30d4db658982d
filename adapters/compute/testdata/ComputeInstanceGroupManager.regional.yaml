given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: true}}
  - kind: ComputeInstanceTemplate
    metadata: {name: blue}
    spec:
      machineType: e2-small
      disk: [{sourceImageRef: {external: debian-cloud/debian-13}, diskType: pd-balanced}]
      networkInterface: [{networkRef: {name: shop}}]
  - kind: ComputeInstanceTemplate
    metadata: {name: green}
    spec:
      machineType: e2-small
      disk: [{sourceImageRef: {external: debian-cloud/debian-13}, diskType: pd-balanced}]
      networkInterface: [{networkRef: {name: shop}}]
minimal:
  spec: {location: europe-west1, targetSize: 0, instanceTemplateRef: {name: blue}}
full:
  spec:
    location: europe-west1
    targetSize: 4
    distributionPolicy: {targetShape: BALANCED, zones: [{zone: europe-west1-d}, {zone: europe-west1-b}]}
    versions: [{name: stable, instanceTemplateRef: {name: blue}}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {distributionPolicy: {targetShape: BALANCED}, versions: [{name: stable}]}
status: {region: "*"}
edit:
  spec:
    versions:
      - {name: stable, instanceTemplateRef: {name: blue}}
      - {name: canary, instanceTemplateRef: {name: green}, targetSize: {fixed: 1}}
edited: {versions: [{name: stable}, {name: canary, targetSize: {fixed: 1}}]}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setInstanceTemplate", body: {instanceTemplate: projects/test-project/global/instanceTemplates/green}}
