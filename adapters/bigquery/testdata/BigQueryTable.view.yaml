given:
  - {kind: BigQueryDataset, metadata: {name: shop}}
minimal:
  spec:
    datasetRef: {name: shop}
    materializedView: {query: SELECT buyer FROM shop.orders, enableRefresh: false}
full:
  spec:
    datasetRef: {name: shop}
    view: {query: SELECT buyer FROM shop.orders, useLegacySql: false}
    schema: '[{"name": "buyer", "type": "STRING", "description": "Who paid"}]'
read: {call: "GET bigquery.googleapis.com/bigquery/v2/{name}"}
created: {type: VIEW, schema: {fields: [{name: buyer, description: Who paid}]}}
edit:
  spec: {view: {query: "SELECT buyer, town FROM shop.orders"}}
edited:
  view: {query: "SELECT buyer, town FROM shop.orders", useLegacySql: false}
  schema: {fields: [{name: buyer, description: Who paid}, {name: town}]}
drift:
  - {call: "PATCH bigquery.googleapis.com/bigquery/v2/{name}", body: {view: {query: SELECT secret FROM shop.cards}}}
