minimal:
  spec: {region: global}
full:
  spec:
    region: europe-west1
    rule: [{priority: 2147483647, action: allow, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {region: "https://www.googleapis.com/compute/v1/projects/test-project/regions/europe-west1", rules: [{action: allow}]}
edit:
  spec:
    description: The default rule is left as it is
    rule: [{priority: 5, action: deny(404), match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: [192.0.2.7]}}}]
edited: {description: The default rule is left as it is, rules: [{priority: 5, action: deny(404)}, {action: allow}]}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/patchRule?priority=5", body: {action: allow}}
