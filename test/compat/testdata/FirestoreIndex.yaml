FirestoreIndex:
  setup:
    - call: POST firestore.googleapis.com/v1/projects/test-project/databases?databaseId=(default)
      body: {locationId: eur3, type: FIRESTORE_NATIVE}
