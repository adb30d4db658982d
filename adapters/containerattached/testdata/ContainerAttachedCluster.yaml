minimal:
  spec:
    location: europe-west1
    distribution: aks
    platformVersion: 1.30.0-gke.1
    oidcConfig: {issuerUrl: "https://login.example.com/minimal"}
    fleet: {projectRef: {external: test-project}}
full:
  spec:
    projectRef: {external: test-project}
    location: europe-west1
    distribution: eks
    description: The warehouse cluster
    platformVersion: 1.30.0-gke.1
    annotations: {owner: logistics, rack: north}
    oidcConfig: {issuerUrl: "https://login.example.com/full", jwks: eyJrZXlzIjpbXX0=}
    fleet: {projectRef: {external: fleet-host}}
    authorization: {adminUsers: [ops@example.com, dev@example.com]}
    binaryAuthorization: {evaluationMode: PROJECT_SINGLETON_POLICY_ENFORCE}
    loggingConfig: {componentConfig: {enableComponents: [WORKLOADS, SYSTEM_COMPONENTS]}}
    monitoringConfig: {managedPrometheusConfig: {enabled: true}}
    deletionPolicy: DELETE_IGNORE_ERRORS
read: {call: "GET europe-west1-gkemulticloud.googleapis.com/v1/{name}"}
created:
  authorization: {adminUsers: [{username: ops@example.com}, {username: dev@example.com}]}
  monitoringConfig: {managedPrometheusConfig: {enabled: true}}
status:
  state: RUNNING
  kubernetesVersion: "1.30"
  uid: "*"
  clusterRegion: "*"
  createTime: "*"
  updateTime: "*"
  workloadIdentityConfig: [{workloadPool: fleet-host.svc.id.goog, issuerUri: "https://login.example.com/full", identityProvider: "*"}]
  observedState: {fleetMembership: "*"}
edit:
  spec:
    platformVersion: 1.31.0-gke.2
    annotations: {rack: null}
    authorization: {adminUsers: [ops@example.com]}
    binaryAuthorization: {}
    loggingConfig: {componentConfig: {enableComponents: [SYSTEM_COMPONENTS]}}
    monitoringConfig: {}
edited:
  kubernetesVersion: "1.31"
  annotations: {owner: logistics, rack: null}
  authorization: {adminUsers: [{username: ops@example.com}]}
  binaryAuthorization: {evaluationMode: DISABLED}
  loggingConfig: {componentConfig: {enableComponents: [SYSTEM_COMPONENTS]}}
  monitoringConfig: {managedPrometheusConfig: {enabled: null}}
drift:
  - call: "PATCH europe-west1-gkemulticloud.googleapis.com/v1/{name}?updateMask=authorization.admin_users"
    body: {authorization: {adminUsers: [{username: intruder@example.com}]}}
