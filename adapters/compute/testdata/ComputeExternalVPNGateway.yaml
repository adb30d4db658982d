minimal:
  spec: {redundancyType: SINGLE_IP_INTERNALLY_REDUNDANT, interface: [{id: 0, ipAddress: 203.0.113.9}]}
full:
  metadata: {labels: {site: office}}
  spec:
    description: The office's routers
    redundancyType: TWO_IPS_REDUNDANCY
    interface: [{id: 1, ipAddress: 203.0.113.2}, {id: 0, ipAddress: 203.0.113.1}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {labels: {site: office}, interfaces: [{id: 0, ipAddress: 203.0.113.1}, {id: 1, ipAddress: 203.0.113.2}]}
status: {labelFingerprint: "*", selfLink: "https://www.googleapis.com/compute/v1/projects/test-project/global/externalVpnGateways/full"}
edit:
  metadata: {labels: {site: harbour}}
edited: {labels: {site: harbour}}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/setLabels", body: {labelFingerprint: "{labelFingerprint}", labels: {site: other}}}
