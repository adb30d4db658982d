given:
  - {kind: IAMWorkloadIdentityPool, metadata: {name: builders}, spec: {location: global}}
minimal:
  spec: {location: global, workloadIdentityPoolRef: {external: builders}, aws: {accountId: "123456789012"}}
full:
  spec:
    projectRef: {external: test-project}
    location: global
    workloadIdentityPoolRef: {name: builders}
    resourceID: forge
    displayName: Forge
    description: Builds of the shop
    disabled: true
    attributeCondition: assertion.owner == "shop"
    attributeMapping: {google.subject: assertion.sub, attribute.owner: assertion.owner}
    oidc: {issuerUri: "https://forge.example.com", allowedAudiences: [shop, cloud]}
read: {call: "GET iam.googleapis.com/v1/{name}"}
created:
  state: ACTIVE
  displayName: Forge
  disabled: true
  attributeCondition: assertion.owner == "shop"
  attributeMapping: {google.subject: assertion.sub, attribute.owner: assertion.owner}
  oidc: {issuerUri: "https://forge.example.com", allowedAudiences: [shop, cloud]}
status: {state: ACTIVE}
edit:
  spec: {disabled: false, attributeMapping: {attribute.owner: null}, oidc: {allowedAudiences: []}}
edited:
  disabled: null
  attributeCondition: assertion.owner == "shop"
  attributeMapping: {google.subject: assertion.sub, attribute.owner: null}
  oidc: {issuerUri: "https://forge.example.com", allowedAudiences: null}
drift:
  - {call: "PATCH iam.googleapis.com/v1/{name}?updateMask=attributeCondition", body: {attributeCondition: "true"}}
deleted: {state: DELETED}
