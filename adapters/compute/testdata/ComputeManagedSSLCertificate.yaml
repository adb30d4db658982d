minimal:
  spec: {managed: {domains: [shop.example.com]}}
full:
  spec:
    projectRef: {external: test-project}
    description: Both hosts
    type: MANAGED
    managed: {domains: [shop.example.com., api.example.com]}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {type: MANAGED, managed: {domains: [shop.example.com., api.example.com]}}
status: {observedState: {selfLink: "*", creationTimestamp: "*"}}
lacks:
  edit: the API cannot change a certificate
  drift: the API cannot change a certificate
