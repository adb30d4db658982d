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
  spec: {location: europe-west1-b, instanceTemplateRef: {name: blue}}
full:
  spec:
    location: europe-west1-b
    description: Web servers
    baseInstanceName: web
    targetSize: 2
    instanceTemplateRef: {name: blue}
    namedPorts: [{name: web, port: 80}]
    updatePolicy: {type: PROACTIVE, maxSurge: {fixed: 0}, maxUnavailable: {fixed: 2}}
    statefulPolicy: {preservedState: {internalIps: {nic0: {autoDelete: NEVER}}}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {targetSize: 2, namedPorts: [{port: 80}], updatePolicy: {maxSurge: {fixed: 0}}}
status: {instanceGroup: "*", status: {isStable: true, stateful: {isStateful: true}}}
edit:
  spec:
    targetSize: 10
    instanceTemplateRef: {name: green}
    targetPools: [{external: projects/test-project/regions/europe-west1/targetPools/web}]
    updatePolicy: {maxUnavailable: {fixed: null, percent: 20}}
edited:
  targetSize: 10
  instanceTemplate: https://www.googleapis.com/compute/v1/projects/test-project/global/instanceTemplates/green
  targetPools: ["*"]
  updatePolicy: {maxUnavailable: {fixed: null, percent: 20}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/resize?size=1"}
