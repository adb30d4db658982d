given:
  - {kind: MonitoringNotificationChannel, metadata: {name: oncall}, spec: {type: email, labels: {email_address: oncall@example.com}}}
minimal:
  spec:
    displayName: Down
    combiner: OR
    conditions: [{displayName: No targets, conditionPrometheusQueryLanguage: {query: absent(up)}}]
full:
  metadata: {labels: {team: shop}}
  spec:
    displayName: Backlog
    combiner: OR
    enabled: false
    severity: WARNING
    notificationChannels: [{name: oncall}]
    documentation: {content: Add consumers., mimeType: text/markdown}
    alertStrategy: {autoClose: 3600s}
    conditions:
      - displayName: Growing
        conditionThreshold:
          filter: metric.type="pubsub.googleapis.com/subscription/num_undelivered_messages"
          comparison: COMPARISON_GT
          thresholdValue: 0
          duration: 0s
          trigger: {count: 1}
          aggregations: [{alignmentPeriod: 60s, perSeriesAligner: ALIGN_MAX, crossSeriesReducer: REDUCE_NONE}]
read: {call: "GET monitoring.googleapis.com/v3/{name}"}
created: {enabled: false, userLabels: {team: shop}, notificationChannels: ["*"], conditions: [{displayName: Growing, name: "*"}]}
status: {name: "{name}", creationRecord: [{mutatedBy: "*"}]}
edit:
  spec:
    enabled: true
    notificationChannels: []
    conditions:
      - {displayName: Silent, conditionAbsent: {filter: 'metric.type="custom.googleapis.com/orders"', duration: 600s}}
edited: {enabled: true, notificationChannels: null, conditions: [{displayName: Silent, conditionThreshold: null}]}
drift:
  - {call: "PATCH monitoring.googleapis.com/v3/{name}?updateMask=enabled", body: {enabled: false}}
serverNamed: true
