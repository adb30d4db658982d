ContainerAttachedCluster/container-attached-cluster-full:
  invalid: It spells adminUsers as admin_users, which its own CRD lacks.
  refusal: "spec.authorization.admin_users: unknown field"
