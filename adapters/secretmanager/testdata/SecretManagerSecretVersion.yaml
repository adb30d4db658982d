secrets:
  database: {password: correct horse battery}
given:
  - {kind: SecretManagerSecret, metadata: {name: database}}
minimal:
  spec: {secretRef: {external: projects/test-project/secrets/database}, secretData: {value: b3BlbiBzZXNhbWU=}}
full:
  spec:
    secretRef: {name: database}
    secretData: {valueFrom: {secretKeyRef: {name: database, key: password}}}
    isSecretDataBase64: false
    deletionPolicy: DELETE
    enabled: true
read: {call: "GET secretmanager.googleapis.com/v1/{name}"}
created: {state: ENABLED}
status: {externalRef: "{name}", version: "{id}", name: "*", observedState: {name: "*", createTime: "*"}}
edit:
  spec: {enabled: false}
edited: {state: DISABLED}
drift:
  - {call: "POST secretmanager.googleapis.com/v1/{name}:enable", body: {}}
remove:
  - {call: "POST secretmanager.googleapis.com/v1/{name}:destroy", body: {}}
deleted: {state: DESTROYED}
serverNamed: true
