minimal:
  spec: {billingAccountRef: {external: 0A0A0A-1B1B1B-2C2C2C}, filter: severity<INFO}
full:
  spec: {projectRef: {external: test-project}, description: Too many to keep, filter: severity<WARNING, disabled: true}
read: {call: "GET logging.googleapis.com/v2/{name}"}
created: {filter: severity<WARNING, disabled: true}
status: {createTime: "*"}
edit:
  spec: {filter: severity<NOTICE, disabled: false}
edited: {filter: severity<NOTICE, disabled: null}
drift:
  - {call: "PATCH logging.googleapis.com/v2/{name}?updateMask=filter", body: {filter: severity<EMERGENCY}}
lacks:
  asset feed: Cloud Asset has no type for exclusions.
