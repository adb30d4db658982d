given:
  - {kind: IAMServiceAccount, metadata: {name: shop-front}}
minimal:
  spec:
    location: europe-west1
    template: {containers: [{image: registry.example.com/shop}]}
full:
  metadata: {labels: {tier: web}}
  spec:
    location: europe-west1
    description: The shop front
    ingress: INGRESS_TRAFFIC_INTERNAL_ONLY
    launchStage: BETA
    traffic: []
    template:
      serviceAccountRef: {name: shop-front}
      scaling: {minInstanceCount: 0, maxInstanceCount: 5}
      vpcAccess: {connectorRef: {external: shop}}
      containers:
        - image: registry.example.com/shop:1
          ports: [{containerPort: 3000}]
          resources: {limits: {memory: 1Gi}}
          livenessProbe: {httpGet: {}}
          volumeMounts: [{name: work, mountPath: /work}]
          env:
            - {name: MODE, value: live}
            - {name: TOKEN, valueSource: {secretKeyRef: {secretRef: {external: token}, versionRef: {external: latest}}}}
      volumes:
        - {name: work, emptyDir: {}}
        - {name: cloudsql, cloudSqlInstance: {instances: [{external: "test-project:europe-west1:orders"}]}}
read: {call: "GET run.googleapis.com/v2/{name}"}
created:
  labels: {tier: web}
  template: {vpcAccess: {connector: projects/test-project/locations/europe-west1/connectors/shop}}
status: {uri: "*", latestReadyRevision: "*", terminalCondition: {state: CONDITION_SUCCEEDED}}
edit:
  spec:
    ingress: INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER
    template:
      vpcAccess: {connectorRef: null, networkInterfaces: [{networkRef: {external: shop}}]}
      containers: [{image: "registry.example.com/shop:2"}]
edited:
  description: The shop front
  ingress: INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER
  template:
    vpcAccess: {connector: null}
    containers: [{image: "registry.example.com/shop:2", env: null}]
drift:
  - {call: "PATCH run.googleapis.com/v2/{name}?updateMask=ingress", body: {ingress: INGRESS_TRAFFIC_ALL}}
