given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
  - {kind: ComputeSubnetwork, metadata: {name: nodes}, spec: {region: europe-west1, ipCidrRange: 10.0.0.0/20, networkRef: {name: shop}}}
  - {kind: ComputeSubnetwork, metadata: {name: spare}, spec: {region: europe-west1, ipCidrRange: 10.1.0.0/20, networkRef: {name: shop}}}
  - {kind: PubSubTopic, metadata: {name: upgrades}}
minimal:
  spec: {location: europe-west1-b, initialNodeCount: 1}
full:
  metadata: {labels: {team: shop}}
  spec:
    location: europe-west1-b
    description: The shop's cluster
    initialNodeCount: 2
    minMasterVersion: "1.33"
    nodeVersion: "1.33"
    networkRef: {name: shop}
    subnetworkRef: {name: nodes}
    networkingMode: VPC_NATIVE
    datapathProvider: LEGACY_DATAPATH
    ipAllocationPolicy:
      clusterIpv4CidrBlock: /16
      additionalPodRangesConfig: {podRangeNames: [first, second]}
      additionalIpRangesConfigs: [{subnetworkRef: {name: spare}, podIpv4RangeNames: [more]}]
    privateClusterConfig: {enablePrivateNodes: true, enablePrivateEndpoint: false, masterIpv4CidrBlock: 172.16.0.16/28}
    masterAuthorizedNetworksConfig:
      cidrBlocks: [{cidrBlock: 198.51.100.0/24, displayName: office}]
    masterAuth: {clientCertificateConfig: {issueClientCertificate: true}}
    enableBinaryAuthorization: true
    databaseEncryption: {state: ENCRYPTED, keyName: projects/vault/locations/europe-west1/keyRings/gke/cryptoKeys/etcd}
    notificationConfig: {pubsub: {enabled: true, topicRef: {name: upgrades}}}
    monitoringConfig: {enableComponents: [SYSTEM_COMPONENTS, APISERVER], advancedDatapathObservabilityConfig: [{enableMetrics: false}]}
    maintenancePolicy:
      dailyMaintenanceWindow: {startTime: "03:00"}
      maintenanceExclusion: [{exclusionName: sale, startTime: "2030-11-20T00:00:00Z", endTime: "2030-12-01T01:00:00+01:00"}]
    clusterAutoscaling:
      enabled: true
      resourceLimits: [{resourceType: cpu, maximum: 40}, {resourceType: memory, maximum: 160}]
      autoProvisioningDefaults: {minCpuPlatform: automatic, upgradeSettings: {strategy: SURGE, maxSurge: 2}}
    nodeConfig:
      machineType: n2-standard-4
      oauthScopes: [storage-ro]
      metadata: {role: shop}
      tags: [shop]
      kubeletConfig: {cpuManagerPolicy: static}
read: {call: "GET container.googleapis.com/v1beta1/{name}"}
created:
  network: shop
  resourceLabels: {team: shop}
  binaryAuthorization: {enabled: true}
  privateClusterConfig: {enablePrivateNodes: true, enablePrivateEndpoint: null}
  masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 198.51.100.0/24}]}
  ipAllocationPolicy:
    clusterIpv4CidrBlock: 10.112.0.0/16
    additionalPodRangesConfig: {podRangeNames: [first, second]}
    additionalIpRangesConfigs: [{podIpv4RangeNames: [more]}]
  nodePools: [{name: default-pool, initialNodeCount: 2, config: {machineType: n2-standard-4}}]
status:
  endpoint: "*"
  masterVersion: 1.33.5-gke.1200
  selfLink: "*"
  observedState:
    masterAuth: {clusterCaCertificate: "*"}
    privateClusterConfig: {privateEndpoint: "*", publicEndpoint: "*"}
    controlPlaneEndpointsConfig: {dnsEndpointConfig: {endpoint: "*"}}
edit:
  metadata: {labels: {team: market}}
  spec:
    minMasterVersion: "1.34"
    nodeVersion: "1.34"
    releaseChannel: {channel: STABLE}
    nodeLocations: [europe-west1-b, europe-west1-c]
    workloadIdentityConfig: {identityNamespace: test-project.svc.id.goog}
    addonsConfig: {configConnectorConfig: {enabled: true}, networkPolicyConfig: {disabled: false}, istioConfig: {disabled: true}}
    networkPolicy: {enabled: true, provider: PROVIDER_UNSPECIFIED}
    ipAllocationPolicy: {additionalPodRangesConfig: {podRangeNames: [second, third]}, additionalIpRangesConfigs: []}
    privateClusterConfig: {enablePrivateNodes: false, enablePrivateEndpoint: true, masterGlobalAccessConfig: {enabled: true}}
    binaryAuthorization: {evaluationMode: DISABLED}
    databaseEncryption: {state: DECRYPTED, keyName: null}
    notificationConfig: {pubsub: {filter: {eventType: [UPGRADE_EVENT]}}}
    loggingService: none
    monitoringConfig: {managedPrometheus: {enabled: false}}
    maintenancePolicy:
      dailyMaintenanceWindow: null
      recurringWindow: {startTime: "2030-01-05T02:00:00Z", endTime: "2030-01-05T10:00:00Z", recurrence: "FREQ=WEEKLY;BYDAY=SA,SU"}
    clusterAutoscaling:
      autoProvisioningDefaults:
        upgradeSettings: {strategy: BLUE_GREEN, maxSurge: null, blueGreenSettings: {standardRolloutPolicy: {batchNodeCount: 1, batchPercentage: 0}}}
    nodeConfig: {tags: [shop, web], imageType: ubuntu_containerd}
    authenticatorGroupsConfig: {securityGroup: gke-security-groups@example.com}
    clusterTelemetry: {type: SYSTEM_ONLY}
    costManagementConfig: {enabled: true}
    defaultSnatStatus: {disabled: true}
    disableL4LbFirewallReconciliation: true
    enableCiliumClusterwideNetworkPolicy: true
    enableFqdnNetworkPolicy: true
    enableIntranodeVisibility: true
    enableK8sBetaApis: {enabledApis: [resource.k8s.io/v1beta1/deviceclasses]}
    enableL4IlbSubsetting: true
    enableLegacyAbac: true
    enableShieldedNodes: false
    gatewayApiConfig: {channel: CHANNEL_STANDARD}
    identityServiceConfig: {enabled: true}
    inTransitEncryptionConfig: IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT
    meshCertificates: {enableCertificates: true}
    nodePoolAutoConfig: {networkTags: {tags: [auto]}, resourceManagerTags: {tagKeys/1: tagValues/2}}
    nodePoolDefaults: {nodeConfigDefaults: {gcfsConfig: {enabled: true}, loggingVariant: MAX_THROUGHPUT}}
    podSecurityPolicyConfig: {enabled: true}
    privateIpv6GoogleAccess: PRIVATE_IPV6_GOOGLE_ACCESS_TO_GOOGLE
    protectConfig: {workloadVulnerabilityMode: BASIC}
    resourceUsageExportConfig: {bigqueryDestination: {datasetId: usage}, enableResourceConsumptionMetering: true}
    securityPostureConfig: {vulnerabilityMode: VULNERABILITY_BASIC}
    serviceExternalIpsConfig: {enabled: true}
    verticalPodAutoscaling: {enabled: true}
edited:
  currentMasterVersion: 1.34.5-gke.1200
  resourceLabels: {team: market}
  addonsConfig: {configConnectorConfig: {enabled: true}, gcePersistentDiskCsiDriverConfig: {enabled: true}}
  networkPolicy: {enabled: true}
  loggingService: none
  monitoringService: monitoring.googleapis.com/kubernetes
  binaryAuthorization: {evaluationMode: DISABLED, enabled: null}
  privateClusterConfig: {enablePrivateNodes: null, enablePrivateEndpoint: true}
  masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 198.51.100.0/24}]}
  ipAllocationPolicy: {additionalPodRangesConfig: {podRangeNames: [second, third]}, additionalIpRangesConfigs: null}
  maintenancePolicy: {window: {dailyMaintenanceWindow: null, recurringWindow: "*", maintenanceExclusions: {sale: "*"}}}
  securityPostureConfig: {mode: BASIC, vulnerabilityMode: VULNERABILITY_BASIC}
  nodePools: [{version: 1.34.5-gke.1200, config: {tags: [shop, web], imageType: UBUNTU_CONTAINERD}}]
drift:
  - call: "PUT container.googleapis.com/v1beta1/{name}"
    body: {update: {desiredControlPlaneEndpointsConfig: {ipEndpointsConfig: {enablePublicEndpoint: true, authorizedNetworksConfig: {enabled: false}}}}}
