minimal:
  spec: {type: AVRO, definition: '{"type": "record", "name": "Ping", "fields": []}'}
full:
  spec:
    projectRef: {external: projects/other-project}
    type: PROTOCOL_BUFFER
    definition: 'syntax = "proto3"; message Order { string id = 1; }'
read: {call: "GET pubsub.googleapis.com/v1/{name}"}
created: {name: projects/other-project/schemas/full, type: PROTOCOL_BUFFER}
edit:
  spec: {definition: 'syntax = "proto3"; message Order { string id = 1; optional string note = 2; }'}
edited: {definition: 'syntax = "proto3"; message Order { string id = 1; optional string note = 2; }'}
drift:
  - call: "POST pubsub.googleapis.com/v1/{name}:commit"
    body: {schema: {type: PROTOCOL_BUFFER, definition: 'syntax = "proto3"; message Order { string id = 1; }'}}
