given:
  - {kind: BigQueryDataset, metadata: {name: shop}}
minimal:
  spec:
    datasetRef: {name: shop}
    externalDataConfiguration: {autodetect: true, sourceUris: ["gs://exports/*.avro"], sourceFormat: AVRO}
full:
  spec:
    datasetRef: {external: projects/test-project/datasets/shop}
    externalDataConfiguration:
      autodetect: false
      sourceUris: ["gs://exports/*.csv"]
      sourceFormat: CSV
      csvOptions: {quote: "", skipLeadingRows: 1}
      schema: '[{"name": "id", "type": "INT64"}]'
read: {call: "GET bigquery.googleapis.com/bigquery/v2/{name}"}
created:
  schema: {fields: [{name: id, type: INTEGER}]}
  externalDataConfiguration: {csvOptions: {quote: "", skipLeadingRows: "1"}}
edit:
  spec: {externalDataConfiguration: {maxBadRecords: 5, schema: '[{"name": "id", "type": "INT64"}, {"name": "town", "type": "STRING"}]'}}
edited:
  schema: {fields: [{name: id}, {name: town}]}
  externalDataConfiguration: {maxBadRecords: 5}
drift:
  - {call: "PATCH bigquery.googleapis.com/bigquery/v2/{name}", body: {schema: {fields: [{name: id, type: STRING}]}}}
