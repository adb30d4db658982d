given:
  - {kind: BigQueryDataset, metadata: {name: shop}}
minimal:
  spec: {datasetRef: {external: shop}, routineType: PROCEDURE, definitionBody: SELECT 1;}
full:
  spec:
    projectRef: {external: test-project}
    datasetRef: {name: shop}
    routineType: SCALAR_FUNCTION
    language: JAVASCRIPT
    description: Adds the tax
    determinismLevel: DETERMINISTIC
    importedLibraries: ["gs://libraries/tax.js"]
    arguments: [{name: price, dataType: '{"typeKind": "FLOAT64"}'}]
    returnType: '{ "typeKind" : "FLOAT64" }'
    definitionBody: return price * 1.2;
read: {call: "GET bigquery.googleapis.com/bigquery/v2/{name}"}
created: {arguments: [{name: price, dataType: {typeKind: FLOAT64}}], returnType: {typeKind: FLOAT64}}
status: {creationTime: "*"}
edit:
  spec:
    returnType: '{"typeKind": "ARRAY", "arrayElementType": {"typeKind": "FLOAT64"}}'
    definitionBody: return [price, price * 0.2];
edited: {definitionBody: "return [price, price * 0.2];", returnType: {typeKind: ARRAY}, description: Adds the tax}
drift:
  - call: "PUT bigquery.googleapis.com/bigquery/v2/{name}"
    body:
      routineReference: {projectId: test-project, datasetId: shop, routineId: full}
      routineType: SCALAR_FUNCTION
      definitionBody: "0"
alternatives:
  spec.arguments.dataType: '{"typeKind": "STRING"}'
  spec.returnTableType: '{"columns": [{"name": "id", "type": {"typeKind": "INT64"}}]}'
