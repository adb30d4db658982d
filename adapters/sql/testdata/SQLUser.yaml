secrets: {login: {password: marsh-heron-12}}
given:
  - {kind: SQLInstance, metadata: {name: shop}, spec: {databaseVersion: MYSQL_8_0, settings: {tier: db-f1-micro}}}
minimal:
  spec: {instanceRef: {external: shop}, resourceID: app}
full:
  spec:
    instanceRef: {name: shop}
    resourceID: app
    host: 10.0.0.0/255.0.0.0
    type: BUILT_IN
    password: {valueFrom: {secretKeyRef: {name: login, key: password}}}
    passwordPolicy: {enableFailedAttemptsCheck: true, allowedFailedAttempts: 5, passwordExpirationDuration: 86400s}
read: {call: "GET sqladmin.googleapis.com/sql/v1beta4/projects/test-project/instances/shop/users/app?host=10.0.0.0/255.0.0.0"}
created: {passwordPolicy: {allowedFailedAttempts: 5}}
edit:
  spec: {passwordPolicy: {allowedFailedAttempts: 3}}
edited: {passwordPolicy: {allowedFailedAttempts: 3, enableFailedAttemptsCheck: true}}
drift:
  - call: "PUT sqladmin.googleapis.com/sql/v1beta4/projects/test-project/instances/shop/users?name=app&host=10.0.0.0/255.0.0.0"
    body: {passwordPolicy: {enableFailedAttemptsCheck: false}}
remove:
  - {call: "DELETE sqladmin.googleapis.com/sql/v1beta4/projects/test-project/instances/shop/users?name=app&host=10.0.0.0/255.0.0.0"}
lacks:
  asset feed: Cloud Asset has no type for users
