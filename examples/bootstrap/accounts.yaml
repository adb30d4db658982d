# What the hub cannot make for itself: a Google service account for each namespace, bound to the namespace's
# Kubernetes service account. An administrator applies this once, with "holdfast apply -f examples/bootstrap".
# "sandbox" is the project of the hub's cluster.
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: holdfast-management
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-management-workload-identity
spec:
  resourceRef:
    kind: IAMServiceAccount
    name: holdfast-management
  role: roles/iam.workloadIdentityUser
  member: serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-management]
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-management-owns-project
spec:
  resourceRef:
    kind: Project
    external: acme-management
  role: roles/owner
  memberFrom:
    serviceAccountRef:
      name: holdfast-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: holdfast-vpc
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-vpc-workload-identity
spec:
  resourceRef:
    kind: IAMServiceAccount
    name: holdfast-vpc
  role: roles/iam.workloadIdentityUser
  member: serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-vpc]
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-vpc-owns-project
spec:
  resourceRef:
    kind: Project
    external: acme-network
  role: roles/owner
  memberFrom:
    serviceAccountRef:
      name: holdfast-vpc
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: holdfast-security
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-security-workload-identity
spec:
  resourceRef:
    kind: IAMServiceAccount
    name: holdfast-security
  role: roles/iam.workloadIdentityUser
  member: serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-security]
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-security-owns-project
spec:
  resourceRef:
    kind: Project
    external: acme-security
  role: roles/owner
  memberFrom:
    serviceAccountRef:
      name: holdfast-security
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: holdfast-dev
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-dev-workload-identity
spec:
  resourceRef:
    kind: IAMServiceAccount
    name: holdfast-dev
  role: roles/iam.workloadIdentityUser
  member: serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-dev]
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-dev-owns-project
spec:
  resourceRef:
    kind: Project
    external: acme-dev
  role: roles/owner
  memberFrom:
    serviceAccountRef:
      name: holdfast-dev
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: holdfast-qa
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-qa-workload-identity
spec:
  resourceRef:
    kind: IAMServiceAccount
    name: holdfast-qa
  role: roles/iam.workloadIdentityUser
  member: serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-qa]
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-qa-owns-project
spec:
  resourceRef:
    kind: Project
    external: acme-qa
  role: roles/owner
  memberFrom:
    serviceAccountRef:
      name: holdfast-qa
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: holdfast-prod
  annotations:
    cnrm.cloud.google.com/project-id: acme-management
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-prod-workload-identity
spec:
  resourceRef:
    kind: IAMServiceAccount
    name: holdfast-prod
  role: roles/iam.workloadIdentityUser
  member: serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-prod]
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-prod-owns-project
spec:
  resourceRef:
    kind: Project
    external: acme-prod
  role: roles/owner
  memberFrom:
    serviceAccountRef:
      name: holdfast-prod
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-vpc-sees-dev-attached
spec:
  resourceRef:
    kind: Project
    external: acme-dev
  role: roles/viewer
  memberFrom:
    serviceAccountRef:
      name: holdfast-vpc
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-vpc-sees-qa-attached
spec:
  resourceRef:
    kind: Project
    external: acme-qa
  role: roles/viewer
  memberFrom:
    serviceAccountRef:
      name: holdfast-vpc
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: holdfast-vpc-sees-prod-attached
spec:
  resourceRef:
    kind: Project
    external: acme-prod
  role: roles/viewer
  memberFrom:
    serviceAccountRef:
      name: holdfast-vpc
