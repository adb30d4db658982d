secrets: {replication: {password: tide-pool-47}}
given:
  - kind: SQLInstance
    metadata: {name: primary}
    spec: {databaseVersion: MYSQL_8_0, settings: {tier: db-g1-small, backupConfiguration: {enabled: true, binaryLogEnabled: true}}}
minimal:
  spec: {databaseVersion: MYSQL_8_0, masterInstanceRef: {external: primary}, settings: {tier: db-g1-small}}
full:
  spec:
    databaseVersion: MYSQL_8_0
    region: europe-west4
    instanceType: READ_REPLICA_INSTANCE
    masterInstanceRef: {name: primary}
    replicaConfiguration:
      failoverTarget: false
      connectRetryInterval: 45
      username: copier
      password: {valueFrom: {secretKeyRef: {name: replication, key: password}}}
    settings: {tier: db-g1-small}
read: {call: "GET sqladmin.googleapis.com/sql/v1beta4/{name}"}
created: {masterInstanceName: "test-project:primary", settings: {tier: db-g1-small}}
status: {instanceType: READ_REPLICA_INSTANCE}
edit:
  spec: {settings: {tier: db-custom-1-3840}}
edited: {settings: {tier: db-custom-1-3840}}
drift:
  - {call: "PATCH sqladmin.googleapis.com/sql/v1beta4/{name}", body: {settings: {tier: db-f1-micro}}}
