given:
  - {kind: Project, metadata: {name: unclaimed-ledger}, spec: {name: Ledger}}
minimal:
  spec: {origin: platform, reason: Shared by every team, restrictions: [resourcemanager.projects.delete], parent: {}}
full:
  spec:
    origin: finance
    reason: Holds the books
    restrictions: [resourcemanager.projects.delete]
    parent: {projectRef: {name: unclaimed-ledger}}
read: {call: "GET cloudresourcemanager.googleapis.com/v3/{name}"}
created: {origin: finance, reason: Holds the books, restrictions: [resourcemanager.projects.delete]}
status: {name: "{id}", createTime: "*"}
serverNamed: true
lacks:
  edit: A lien cannot be changed.
  drift: A lien cannot be changed.
  asset feed: Cloud Asset feeds do not carry liens.
