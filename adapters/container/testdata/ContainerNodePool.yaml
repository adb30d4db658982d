given:
  - {kind: IAMServiceAccount, metadata: {name: shop-nodes}}
  - kind: ContainerCluster
    metadata: {name: shop, annotations: {cnrm.cloud.google.com/remove-default-node-pool: "true"}}
    spec: {location: europe-west1-b, initialNodeCount: 1, minMasterVersion: "1.34", nodeConfig: {machineType: e2-small}}
minimal:
  spec: {location: europe-west1-b, clusterRef: {external: projects/test-project/zones/europe-west1-b/clusters/shop}}
full:
  spec:
    location: europe-west1-b
    clusterRef: {name: shop}
    version: "1.33"
    nodeCount: 2
    maxPodsPerNode: 32
    management: {autoRepair: true, autoUpgrade: false}
    upgradeSettings: {maxSurge: 2, maxUnavailable: 0}
    networkConfig: {createPodRange: true, podRange: pool, enablePrivateNodes: false}
    nodeConfig:
      machineType: g2-standard-4
      serviceAccountRef: {name: shop-nodes}
      oauthScopes: [https://www.googleapis.com/auth/devstorage.read_only]
      guestAccelerator: [{type: nvidia-l4, count: 1}]
      labels: {workload: render}
      metadata: {role: render}
      resourceLabels: {team: shop}
      taint: [{key: render, value: "yes", effect: NO_SCHEDULE}]
      workloadMetadataConfig: {nodeMetadata: EXPOSE}
      linuxNodeConfig: {swapConfig: {enabled: true, bootDiskProfile: {swapSizeGib: 4}}}
read: {call: "GET container.googleapis.com/v1beta1/{name}"}
created:
  version: 1.33.5-gke.1200
  initialNodeCount: 2
  config: {serviceAccount: shop-nodes@test-project.iam.gserviceaccount.com, taints: [{key: render}, {key: nvidia.com/gpu}]}
status:
  externalRef: "{name}"
  instanceGroupUrls: ["https://www.googleapis.com/compute/v1/projects/test-project/zones/europe-west1-b/instanceGroupManagers/gke-shop-full-grp"]
  managedInstanceGroupUrls: ["https://www.googleapis.com/compute/v1/projects/test-project/zones/europe-west1-b/instanceGroups/gke-shop-full-grp"]
  observedState: {version: 1.33.5-gke.1200, nodeConfig: {taint: [{key: render}, {key: nvidia.com/gpu}]}}
edit:
  spec:
    version: "1.34"
    nodeCount: 3
    nodeLocations: [europe-west1-c, europe-west1-b]
    management: {autoUpgrade: true}
    upgradeSettings: {strategy: BLUE_GREEN, maxSurge: null, maxUnavailable: null, blueGreenSettings: {standardRolloutPolicy: {batchPercentage: 0.5}}}
    networkConfig: {enablePrivateNodes: true}
    nodeConfig:
      imageType: ubuntu_containerd
      fastSocket: {enabled: true}
      loggingVariant: MAX_THROUGHPUT
      resourceLabels: {}
      resourceManagerTags: {tagKeys/1: tagValues/2}
      tags: [render]
      taint: []
      workloadMetadataConfig: {nodeMetadata: null, mode: GKE_METADATA}
      windowsNodeConfig: {osVersion: OS_2022}
      kubeletConfig: {cpuManagerPolicy: static, cpuCfsQuota: false, imageMinimumGcAge: 90s}
      linuxNodeConfig: {sysctls: {net.core.somaxconn: "2048"}, swapConfig: {enabled: false, bootDiskProfile: null}}
      containerdConfig:
        registryHosts:
          - server: images.example.com
            hosts: [{host: "https://mirror.example.com", ca: [{secretRef: {external: projects/vault/secrets/mirror/versions/3}}]}]
edited:
  version: 1.34.5-gke.1200
  initialNodeCount: 3
  management: {autoRepair: true, autoUpgrade: true}
  upgradeSettings: {strategy: BLUE_GREEN, maxSurge: null}
  config:
    tags: [render]
    taints: [{key: nvidia.com/gpu}]
    resourceLabels: {team: null}
    windowsNodeConfig: {osVersion: OS_VERSION_LTSC2022}
    linuxNodeConfig: {swapConfig: {enabled: false, bootDiskProfile: null}}
drift:
  - {call: "POST container.googleapis.com/v1beta1/{name}:setSize", body: {nodeCount: 9}}
