given:
  - kind: SQLInstance
    metadata: {name: original}
    spec: {databaseVersion: POSTGRES_16, settings: {tier: db-g1-small, backupConfiguration: {enabled: true, pointInTimeRecoveryEnabled: true}}}
minimal:
  spec: {cloneSource: {sqlInstanceRef: {external: original}}, settings: {tier: db-g1-small}}
full:
  spec:
    cloneSource: {sqlInstanceRef: {name: original}, pointInTime: "1999-12-31T23:00:00Z"}
    settings:
      tier: db-custom-1-3840
      locationPreference: {zone: us-central1-f}
      databaseFlags: [{name: max_connections, value: "50"}]
read: {call: "GET sqladmin.googleapis.com/sql/v1beta4/{name}"}
created:
  databaseVersion: POSTGRES_16
  gceZone: us-central1-f
  settings: {tier: db-custom-1-3840, databaseFlags: [{name: max_connections}], backupConfiguration: {enabled: true}}
edit:
  spec: {settings: {activationPolicy: NEVER}}
edited: {settings: {activationPolicy: NEVER}}
drift:
  - {call: "PATCH sqladmin.googleapis.com/sql/v1beta4/{name}", body: {settings: {activationPolicy: ALWAYS}}}
