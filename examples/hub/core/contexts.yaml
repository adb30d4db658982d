# Each namespace acts as its own Google service account: see ../../bootstrap.
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: management
spec:
  googleServiceAccount: holdfast-management@acme-management.iam.gserviceaccount.com
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: vpc
spec:
  googleServiceAccount: holdfast-vpc@acme-management.iam.gserviceaccount.com
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: security
spec:
  googleServiceAccount: holdfast-security@acme-management.iam.gserviceaccount.com
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: dev
spec:
  googleServiceAccount: holdfast-dev@acme-management.iam.gserviceaccount.com
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: qa
spec:
  googleServiceAccount: holdfast-qa@acme-management.iam.gserviceaccount.com
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: prod
spec:
  googleServiceAccount: holdfast-prod@acme-management.iam.gserviceaccount.com
