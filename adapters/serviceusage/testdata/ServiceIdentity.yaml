given:
  - {kind: Service, metadata: {name: secretmanager.googleapis.com}}
minimal:
  metadata: {name: pubsub.googleapis.com}
full:
  spec: {projectRef: {external: test-project}, resourceID: secretmanager.googleapis.com}
read: {call: "GET serviceusage.googleapis.com/v1/projects/test-project/services/secretmanager.googleapis.com"}
created: {state: ENABLED} # the Service of the same name is left alone
status: {email: "*"}
lacks:
  read: The API can only generate a service identity.
  edit: A service identity has only a name.
  drift: A service identity has only a name.
  export: The API can only generate a service identity.
  delete: The API can only generate a service identity.
  outside deletion: The API can only generate a service identity.
