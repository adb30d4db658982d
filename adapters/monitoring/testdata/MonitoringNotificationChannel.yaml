secrets:
  pager: {password: correct-horse}
minimal:
  spec: {type: email, labels: {email_address: oncall@example.com}}
full:
  metadata: {labels: {team: shop}}
  spec:
    type: webhook_basicauth
    description: Pages the shop's team
    enabled: false
    forceDelete: true
    labels: {url: "https://pager.example.com/hook", username: shop}
    sensitiveLabels: {password: {valueFrom: {secretKeyRef: {name: pager, key: password}}}}
read: {call: "GET monitoring.googleapis.com/v3/{name}"}
created: {displayName: full, enabled: false, userLabels: {team: shop}, labels: {username: shop, password: "*"}}
status: {name: "{name}"}
edit:
  spec: {enabled: true, labels: {username: checkout}}
edited: {enabled: true, labels: {username: checkout, password: "*"}}
drift:
  - call: "PATCH monitoring.googleapis.com/v3/{name}?updateMask=labels"
    body: {labels: {url: "https://elsewhere.example.com", username: other, password: other}}
serverNamed: true
