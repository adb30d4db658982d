given:
  - {kind: FirestoreDatabase, metadata: {name: main}, spec: {resourceID: (default), locationID: eur3}}
  - {kind: FirestoreDatabase, metadata: {name: shop}, spec: {locationID: eur3}}
minimal:
  spec:
    collection: orders
    fields: [{fieldPath: buyer, order: ASCENDING}, {fieldPath: day, order: DESCENDING}]
full:
  spec:
    database: shop
    collection: orders
    queryScope: COLLECTION_GROUP
    fields: [{fieldPath: day, order: DESCENDING}, {fieldPath: tags, arrayConfig: CONTAINS}]
read: {call: "GET firestore.googleapis.com/v1/{name}"}
created:
  queryScope: COLLECTION_GROUP
  fields: [{fieldPath: day}, {fieldPath: tags}, {fieldPath: __name__, order: ASCENDING}]
status: {name: "{name}"}
serverNamed: true
lacks:
  edit: An index cannot be changed.
  drift: An index cannot be changed.
  asset feed: Cloud Asset has no type for indexes.
