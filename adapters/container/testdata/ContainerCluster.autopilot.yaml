minimal:
  spec: {location: europe-west1, enableAutopilot: true}
full:
  metadata: {annotations: {cnrm.cloud.google.com/remove-default-node-pool: "true"}}
  spec:
    location: europe-west1
    enableAutopilot: true
    ipAllocationPolicy: {}
    releaseChannel: {channel: RAPID}
    maintenancePolicy: {dailyMaintenanceWindow: {startTime: "03:00"}}
    controlPlaneEndpointsConfig: {dnsEndpointConfig: {allowExternalTraffic: true}}
read: {call: "GET container.googleapis.com/v1beta1/{name}"}
created: {autopilot: {enabled: true}, releaseChannel: {channel: RAPID}, nodePools: [{name: default-pool}]}
edit:
  spec:
    allowNetAdmin: true
    maintenancePolicy: {}
    controlPlaneEndpointsConfig: {ipEndpointsConfig: {enabled: false}}
edited:
  autopilot: {enabled: true, workloadPolicyConfig: {allowNetAdmin: true}}
  maintenancePolicy: {window: null}
  controlPlaneEndpointsConfig: {dnsEndpointConfig: {allowExternalTraffic: true}, ipEndpointsConfig: {enabled: false}}
drift:
  - {call: "PUT container.googleapis.com/v1beta1/{name}", body: {update: {desiredAutopilotWorkloadPolicyConfig: {allowNetAdmin: false}}}}
