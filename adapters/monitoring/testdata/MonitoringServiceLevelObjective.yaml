given:
  - {kind: MonitoringService, metadata: {name: checkout}, spec: {}}
minimal:
  spec: {serviceRef: {external: checkout}, goal: 0.9, rollingPeriod: 86400s, serviceLevelIndicator: {basicSli: {availability: {}}}}
full:
  metadata: {labels: {team: shop}}
  spec:
    projectRef: {external: projects/test-project}
    serviceRef: {name: checkout}
    displayName: Fast enough
    goal: 0.99
    calendarPeriod: WEEK
    serviceLevelIndicator:
      requestBased:
        distributionCut: {distributionFilter: 'metric.type="custom.googleapis.com/latency"', range: {min: 0, max: 250}}
read: {call: "GET monitoring.googleapis.com/v3/{name}"}
created: {goal: 0.99, calendarPeriod: WEEK, serviceLevelIndicator: {requestBased: {distributionCut: {range: {max: 250}}}}}
edit:
  spec:
    calendarPeriod: null
    rollingPeriod: 604800s
    serviceLevelIndicator:
      requestBased: null
      windowsBased: {windowPeriod: 300s, goodBadMetricFilter: 'metric.type="custom.googleapis.com/healthy"'}
edited: {goal: 0.99, calendarPeriod: null, rollingPeriod: 604800s, serviceLevelIndicator: {requestBased: null, windowsBased: {windowPeriod: 300s}}}
drift:
  - {call: "PATCH monitoring.googleapis.com/v3/{name}?updateMask=goal", body: {goal: 0.5}}
lacks:
  asset feed: Cloud Asset has no type for objectives
