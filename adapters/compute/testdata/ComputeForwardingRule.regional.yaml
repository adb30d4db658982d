given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: back}, spec: {region: europe-west1, ipCidrRange: 10.0.0.0/24, networkRef: {name: shop}}}
  - {kind: ComputeBackendService, metadata: {name: database}, spec: {location: europe-west1, loadBalancingScheme: INTERNAL}}
  - {kind: ComputeForwardingRule, metadata: {name: producer}, spec: {location: europe-west1, loadBalancingScheme: INTERNAL, allPorts: true, backendServiceRef: {name: database}}}
  - {kind: ComputeSubnetwork, metadata: {name: nat}, spec: {region: europe-west1, ipCidrRange: 10.9.0.0/24, purpose: PRIVATE_SERVICE_CONNECT, networkRef: {name: shop}}}
  - kind: ComputeServiceAttachment
    metadata: {name: offered}
    spec: {location: europe-west1, connectionPreference: ACCEPT_AUTOMATIC, natSubnets: [{name: nat}], targetServiceRef: {name: producer}}
  - kind: MemorystoreInstance
    metadata: {name: cache}
    status:
      observedState:
        pscAttachmentDetails:
          - {connectionType: CONNECTION_TYPE_DISCOVERY, serviceAttachment: projects/test-project/regions/europe-west1/serviceAttachments/offered}
          - {serviceAttachment: projects/test-project/regions/europe-west1/serviceAttachments/other}
  - kind: MemorystoreInstance
    metadata: {name: other-cache}
    status:
      observedState:
        pscAttachmentDetails:
          - {connectionType: CONNECTION_TYPE_DISCOVERY, serviceAttachment: projects/test-project/regions/europe-west1/serviceAttachments/third}
minimal:
  spec:
    location: europe-west1
    loadBalancingScheme: ""
    networkRef: {name: shop}
    ipAddress: {ip: 10.0.0.9}
    target:
      memorystoreInstanceServiceAttachment: {memorystoreInstanceRef: {name: cache}, connectionType: CONNECTION_TYPE_DISCOVERY}
full:
  spec:
    location: europe-west1
    loadBalancingScheme: INTERNAL
    backendServiceRef: {name: database}
    networkRef: {name: shop}
    subnetworkRef: {name: back}
    ipAddress: {ip: 10.0.0.5}
    ports: ["5432", "6432"]
    serviceLabel: db
    allowGlobalAccess: true
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {IPAddress: 10.0.0.5, allowGlobalAccess: true, backendService: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1/backendServices/database"}
status: {serviceName: db.full.il4.europe-west1.lb.test-project.internal}
edit:
  spec: {allowGlobalAccess: false}
edited: {allowGlobalAccess: false}
drift:
  - {call: "PATCH compute.googleapis.com/compute/v1/{name}", body: {allowGlobalAccess: true}}
alternatives:
  spec.target.memorystoreInstanceServiceAttachment.memorystoreInstanceRef: {name: other-cache}
