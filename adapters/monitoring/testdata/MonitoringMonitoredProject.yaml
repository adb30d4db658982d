minimal:
  metadata: {name: shop-staging}
  spec: {metricsScope: locations/global/metricsScopes/other-project}
full:
  spec: {metricsScope: location/global/metricsScopes/test-project, resourceID: shop-production}
read: {call: "GET monitoring.googleapis.com/v1/locations/global/metricsScopes/test-project"}
created: {monitoredProjects: [{name: "*"}, {name: "*"}]}
status: {createTime: "*"}
remove:
  - {call: "DELETE monitoring.googleapis.com/v1/{name}"}
deleted: {monitoredProjects: [{name: "*"}]}
lacks:
  edit: it has only a name
  drift: it has only a name
  asset feed: Cloud Asset has no type for metrics scopes
