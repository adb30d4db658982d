apiVersion: sql.cnrm.cloud.google.com/v1beta1
kind: SQLInstance
metadata:
  name: orders
  namespace: prod
spec:
  region: europe-west1
  databaseVersion: POSTGRES_16
  settings:
    edition: ENTERPRISE
    tier: db-custom-2-7680
    databaseFlags:
      - name: cloudsql.iam_authentication
        value: "on"
    ipConfiguration:
      ipv4Enabled: false
      privateNetworkRef:
        name: shared
        namespace: vpc
---
apiVersion: sql.cnrm.cloud.google.com/v1beta1
kind: SQLDatabase
metadata:
  name: orders
  namespace: prod
spec:
  instanceRef:
    name: orders
---
apiVersion: sql.cnrm.cloud.google.com/v1beta1
kind: SQLUser
metadata:
  name: billing-worker
  namespace: prod
spec:
  instanceRef:
    name: orders
  type: CLOUD_IAM_SERVICE_ACCOUNT
  resourceID: billing-worker@acme-prod.iam
