given:
  - {kind: StorageBucket, metadata: {name: shop-reports}}
minimal:
  spec: {bucketRef: {external: shop-reports}, entity: domain-example.com, role: READER}
full:
  spec: {bucketRef: {name: shop-reports}, entity: user-ada@example.com, role: READER}
read: {call: "GET storage.googleapis.com/storage/v1/b/{name}"}
created: {entity: user-ada@example.com, role: READER}
status: {email: ada@example.com}
edit:
  spec: {role: WRITER}
edited: {role: WRITER}
drift:
  - {call: "PATCH storage.googleapis.com/storage/v1/b/{name}", body: {role: OWNER}}
