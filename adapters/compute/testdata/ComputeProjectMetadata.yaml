minimal:
  metadata: {annotations: {cnrm.cloud.google.com/project-id: other-project}}
  spec: {metadata: {}}
full:
  spec: {metadata: {enable-oslogin: "TRUE", owner: shop, empty: ""}}
read: {call: GET compute.googleapis.com/compute/v1/projects/test-project}
created: {commonInstanceMetadata: {items: [{key: enable-oslogin, value: "TRUE"}, {key: owner, value: shop}, {key: empty}]}}
edit:
  spec: {metadata: {owner: checkout, empty: null}}
edited: {commonInstanceMetadata: {items: [{key: enable-oslogin, value: "TRUE"}, {key: owner, value: checkout}]}}
drift:
  - call: POST compute.googleapis.com/compute/v1/projects/test-project/setCommonInstanceMetadata
    body: {items: [{key: owner, value: checkout}, {key: enable-oslogin, value: "TRUE"}, {key: ssh-keys, value: someone}]}
remove:
  - {call: POST compute.googleapis.com/compute/v1/projects/test-project/setCommonInstanceMetadata, body: {items: []}}
deleted: {commonInstanceMetadata: {items: null}}
