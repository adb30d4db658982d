minimal:
  spec:
    location: europe-west1
    template: {template: {containers: [{image: registry.example.com/report}]}}
full:
  metadata: {labels: {runs: nightly}}
  spec:
    location: europe-west1
    annotations: {owner: finance}
    template:
      taskCount: 4
      parallelism: 2
      template:
        maxRetries: 0
        timeout: 90.0s
        containers:
          - image: registry.example.com/report:1
            args: [--all]
            resources: {limits: {cpu: "2"}}
            volumeMounts: [{name: out, mountPath: /out}]
        volumes:
          - {name: out, gcs: {bucketRef: {external: reports}, readOnly: false}}
read: {call: "GET run.googleapis.com/v2/{name}"}
created: {template: {taskCount: 4, template: {maxRetries: 0, volumes: [{gcs: {bucket: reports}}]}}}
status: {externalRef: "{name}", terminalCondition: [{state: CONDITION_SUCCEEDED}]}
edit:
  spec: {template: {taskCount: 8}}
edited: {labels: {runs: nightly}, annotations: {owner: finance}, template: {taskCount: 8, parallelism: 2, template: {maxRetries: 0}}}
drift:
  - {call: "PATCH run.googleapis.com/v2/{name}", body: {template: {template: {containers: [{image: registry.example.com/other}]}}}}
