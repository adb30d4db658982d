# Each namespace manages one project.
apiVersion: v1
kind: Namespace
metadata:
  name: management
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: v1
kind: Namespace
metadata:
  name: vpc
  annotations:
    cnrm.cloud.google.com/project-id: acme-network
---
apiVersion: v1
kind: Namespace
metadata:
  name: security
  annotations:
    cnrm.cloud.google.com/project-id: acme-security
---
apiVersion: v1
kind: Namespace
metadata:
  name: dev
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
---
apiVersion: v1
kind: Namespace
metadata:
  name: qa
  annotations:
    cnrm.cloud.google.com/project-id: acme-qa
---
apiVersion: v1
kind: Namespace
metadata:
  name: prod
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
