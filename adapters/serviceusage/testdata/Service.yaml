minimal:
  metadata: {name: dns.googleapis.com}
full:
  spec: {projectRef: {external: projects/other-project}, resourceID: redis.googleapis.com}
read: {call: "GET serviceusage.googleapis.com/v1/{name}"}
created: {state: ENABLED}
drift: &disable
  - {call: "POST serviceusage.googleapis.com/v1/{name}:disable", body: {}}
remove: *disable
deleted: {state: DISABLED}
lacks:
  edit: A service is only on or off.
