given:
  - {kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}
minimal:
  spec: {databaseVersion: MYSQL_8_0, settings: {tier: db-f1-micro}}
full:
  metadata: {labels: {team: shop, stage: trial}}
  spec:
    region: europe-west1
    databaseVersion: POSTGRES_16
    settings:
      tier: db-custom-2-7680
      availabilityType: REGIONAL
      diskSize: 20
      diskType: PD_SSD
      diskAutoresize: false
      replicationType: SYNCHRONOUS
      databaseFlags: [{name: max_connections, value: "200"}, {name: log_lock_waits, value: "on"}]
      backupConfiguration: {enabled: true, pointInTimeRecoveryEnabled: true, startTime: "02:00", backupRetentionSettings: {retainedBackups: 10}}
      insightsConfig: {queryInsightsEnabled: true}
      maintenanceWindow: {day: 7, hour: 0, updateTrack: stable}
      denyMaintenancePeriod: {startDate: 11-20, endDate: 12-31, time: "00:00:00"}
      passwordValidationPolicy: {enablePasswordPolicy: true, minLength: 16, passwordChangeInterval: 3600s}
      ipConfiguration:
        privateNetworkRef: {name: shop}
        sslMode: ENCRYPTED_ONLY
        authorizedNetworks: [{name: office, value: 198.51.100.0/24}, {value: 203.0.113.9}]
        pscConfig: [{pscEnabled: false}]
read: {call: "GET sqladmin.googleapis.com/sql/v1beta4/{name}"}
created:
  databaseVersion: POSTGRES_16
  settings:
    edition: ENTERPRISE
    dataDiskSizeGb: "20"
    userLabels: {team: shop, stage: trial}
    denyMaintenancePeriods: [{startDate: 11-20}]
    ipConfiguration: {privateNetwork: projects/test-project/global/networks/shop}
status:
  connectionName: "test-project:europe-west1:{id}"
  firstIpAddress: "*"
  publicIpAddress: "*"
  privateIpAddress: "*"
  serviceAccountEmailAddress: "*"
  serverCaCert: {cert: "*"}
edit:
  metadata: {labels: {stage: null}}
  spec:
    databaseVersion: POSTGRES_17
    settings:
      edition: ENTERPRISE_PLUS
      tier: db-perf-optimized-N-2
      dataCacheConfig: {dataCacheEnabled: true}
      diskSize: 30
      databaseFlags: []
      insightsConfig: {}
      denyMaintenancePeriod: {}
      ipConfiguration: {authorizedNetworks: [{name: office, value: 198.51.100.0/24}]}
edited:
  databaseVersion: POSTGRES_17
  settings:
    edition: ENTERPRISE_PLUS
    dataDiskSizeGb: "30"
    databaseFlags: null
    denyMaintenancePeriods: null
    userLabels: {team: shop, stage: null}
    insightsConfig: {queryInsightsEnabled: false}
    backupConfiguration: {enabled: true}
    ipConfiguration: {authorizedNetworks: [{value: 198.51.100.0/24}]}
drift:
  - call: "PATCH sqladmin.googleapis.com/sql/v1beta4/{name}"
    body: {settings: {ipConfiguration: {authorizedNetworks: [{value: 0.0.0.0/0}]}}}
