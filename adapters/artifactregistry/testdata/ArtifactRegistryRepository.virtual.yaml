given:
  - {kind: ArtifactRegistryRepository, metadata: {name: own}, spec: {location: europe-west1, format: NPM}}
minimal:
  spec: {location: europe-west1, format: NPM, mode: REMOTE_REPOSITORY, remoteRepositoryConfig: {npmRepository: {publicRepository: NPMJS}}}
full:
  spec:
    location: europe-west1
    format: NPM
    mode: VIRTUAL_REPOSITORY
    virtualRepositoryConfig: {upstreamPolicies: [{id: own, priority: 2, repositoryRef: {name: own}}]}
read: {call: "GET artifactregistry.googleapis.com/v1/{name}"}
created: {virtualRepositoryConfig: {upstreamPolicies: [{repository: projects/test-project/locations/europe-west1/repositories/own}]}}
edit:
  spec:
    virtualRepositoryConfig:
      upstreamPolicies: [{id: public, priority: 1, repositoryRef: {external: minimal}}, {id: own, priority: 2, repositoryRef: {name: own}}]
edited: {virtualRepositoryConfig: {upstreamPolicies: [{id: own}, {id: public, priority: 1}]}}
drift:
  - {call: "PATCH artifactregistry.googleapis.com/v1/{name}?updateMask=virtualRepositoryConfig", body: {}}
