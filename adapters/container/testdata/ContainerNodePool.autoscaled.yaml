given:
  - {kind: ContainerCluster, metadata: {name: shop}, spec: {location: europe-west1, initialNodeCount: 1}}
minimal:
  spec: {location: europe-west1, clusterRef: {external: shop}, autoscaling: {maxNodeCount: 1}}
full:
  spec: {location: europe-west1, clusterRef: {name: shop}, initialNodeCount: 1, autoscaling: {minNodeCount: 1, maxNodeCount: 4}}
read: {call: "GET container.googleapis.com/v1beta1/{name}"}
created: {autoscaling: {enabled: true, minNodeCount: 1, maxNodeCount: 4}}
edit:
  spec: {autoscaling: {minNodeCount: null, maxNodeCount: null, totalMaxNodeCount: 9, locationPolicy: ANY}}
edited: {autoscaling: {enabled: true, minNodeCount: null, maxNodeCount: null, totalMaxNodeCount: 9, locationPolicy: ANY}}
drift:
  - {call: "POST container.googleapis.com/v1beta1/{name}:setAutoscaling", body: {autoscaling: {enabled: false}}}
