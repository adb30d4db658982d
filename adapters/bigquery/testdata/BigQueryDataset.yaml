minimal: {}
full:
  metadata: {labels: {team: shop}}
  spec:
    projectRef: {external: test-project}
    resourceID: sales_2024
    location: eu
    friendlyName: Sales
    description: Orders and refunds
    defaultCollation: und:ci
    defaultTableExpirationMs: 7200000
    defaultPartitionExpirationMs: 86400000
    isCaseInsensitive: true
    maxTimeTravelHours: "72"
    storageBillingModel: PHYSICAL
    access:
      - {role: roles/bigquery.dataViewer, iamMember: "group:Analysts@example.com"}
      - {role: OWNER, specialGroup: projectOwners}
      - view: {projectId: test-project, datasetId: reports, tableId: weekly}
read: {call: "GET bigquery.googleapis.com/bigquery/v2/{name}"}
created:
  location: EU
  labels: {team: shop}
  defaultPartitionExpirationMs: "86400000"
  access: [{role: READER, groupByEmail: analysts@example.com}, {role: OWNER}, {view: {tableId: weekly}}]
status: {externalRef: projects/test-project/datasets/sales_2024, creationTime: "*", observedState: {location: EU}}
edit:
  metadata: {labels: {team: null}}
  spec:
    defaultTableExpirationMs: 0
    defaultPartitionExpirationMs: 0
    isCaseInsensitive: false
    access: [{role: OWNER, specialGroup: projectOwners}, {role: WRITER, userByEmail: loader@example.com}]
edited:
  labels: {team: null}
  defaultTableExpirationMs: null
  defaultPartitionExpirationMs: null
  isCaseInsensitive: false
  access: [{role: OWNER}, {role: WRITER, userByEmail: loader@example.com}]
drift:
  - call: "PATCH bigquery.googleapis.com/bigquery/v2/{name}"
    body: {access: [{role: OWNER, specialGroup: projectOwners}, {role: READER, iamMember: allUsers}]}
