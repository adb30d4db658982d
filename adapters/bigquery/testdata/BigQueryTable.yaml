given:
  - {kind: BigQueryDataset, metadata: {name: shop}, spec: {defaultCollation: "und:ci"}}
minimal:
  spec: {datasetRef: {external: shop}}
full:
  metadata: {labels: {team: shop}}
  spec:
    datasetRef: {name: shop}
    description: One row for each order
    expirationTime: 4102444800000
    schema: |
      [{"name": "id", "type": "int64", "mode": "required"},
       {"name": "day", "type": "DATE", "mode": "NULLABLE", "policyTags": {"names": []}},
       {"name": "buyer", "type": "STRUCT", "fields": [{"name": "email", "type": "STRING", "maxLength": 200}]}]
    timePartitioning: {type: DAY, field: day, expirationMs: 86400000, requirePartitionFilter: true}
    clustering: [id]
    tableConstraints:
      primaryKey: {columns: [id]}
      foreignKeys:
        - referencedTable: {projectId: test-project, datasetId: shop, tableId: days}
          columnReferences: {referencingColumn: day, referencedColumn: day}
read: {call: "GET bigquery.googleapis.com/bigquery/v2/{name}"}
created:
  labels: {team: shop}
  requirePartitionFilter: true
  clustering: {fields: [id]}
  schema: {fields: [{name: id, type: INTEGER}, {name: day}, {name: buyer, type: RECORD, fields: [{collation: "und:ci"}]}]}
status: {type: TABLE, location: US, numRows: 0, externalRef: "{name}"}
edit:
  spec:
    labels: {tier: gold}
    expirationTime: 0
    clustering: []
    requirePartitionFilter: false
    schema: |
      [{"name": "paid", "type": "BOOL"},
       {"name": "day", "type": "DATE"},
       {"name": "id", "type": "INTEGER", "description": "Unique in the shop"},
       {"name": "buyer", "type": "RECORD", "fields": [{"name": "email", "type": "STRING", "maxLength": "200"}]}]
edited:
  labels: {team: null, tier: gold, managed-by-cnrm: "true"}
  description: One row for each order
  expirationTime: null
  clustering: null
  requirePartitionFilter: false
  schema: {fields: [{name: id, mode: null, description: Unique in the shop}, {name: day}, {name: buyer}, {name: paid, type: BOOLEAN}]}
drift:
  - {call: "PATCH bigquery.googleapis.com/bigquery/v2/{name}", body: {description: Scratch, labels: {team: other}}}
