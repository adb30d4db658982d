given:
  - kind: MonitoringAlertPolicy
    metadata: {name: down}
    spec: {displayName: Down, combiner: OR, conditions: [{displayName: Down, conditionPrometheusQueryLanguage: {query: absent(up)}}]}
minimal:
  spec: {displayName: Empty, gridLayout: {}}
full:
  spec:
    projectRef: {external: test-project}
    displayName: Shop
    dashboardFilters: [{labelKey: zone, filterType: RESOURCE_LABEL}]
    mosaicLayout:
      columns: 12
      tiles:
        - {xPos: 0, yPos: 0, width: 6, height: 2, widget: {text: {content: Orders}}}
        - {xPos: 6, yPos: 0, width: 6, height: 2, widget: {alertChart: {alertPolicyRef: {name: down}}}}
        - {yPos: 2, width: 6, height: 2, widget: {incidentList: {policyRefs: [{name: down}]}}}
        - {yPos: 4, width: 6, height: 2, widget: {logsPanel: {resourceNames: [{external: test-project}]}}}
        - {yPos: 6, width: 6, height: 2, widget: {collapsibleGroup: {collapsed: false}}}
        - yPos: 8
          width: 12
          height: 4
          widget:
            xyChart:
              dataSets:
                - timeSeriesQuery:
                    timeSeriesFilter: {filter: 'metric.type="custom.googleapis.com/orders"', aggregation: {perSeriesAligner: ALIGN_NONE}}
read: {call: "GET monitoring.googleapis.com/v1/{name}"}
created:
  mosaicLayout:
    tiles:
      - {widget: {text: {content: Orders}}}
      - {widget: {alertChart: {name: "*"}}}
      - {widget: {incidentList: {policyNames: ["*"]}}}
      - {widget: {logsPanel: {resourceNames: [projects/test-project]}}}
      - {widget: {collapsibleGroup: "*"}}
      - {widget: {xyChart: {dataSets: [{targetAxis: Y1}]}}}
status: {etag: "*"}
edit:
  spec:
    mosaicLayout: null
    gridLayout: {columns: 2, widgets: [{blank: {}}, {incidentList: {}}, {errorReportingPanel: {projectRefs: [{external: projects/other}]}}]}
edited:
  mosaicLayout: null
  dashboardFilters: [{labelKey: zone}]
  gridLayout: {columns: "2", widgets: [{blank: "*"}, {incidentList: "*"}, {errorReportingPanel: {projectNames: [projects/other]}}]}
drift:
  - {call: "PATCH monitoring.googleapis.com/v1/{name}", body: {etag: "{etag}", displayName: Shop, rowLayout: {}}}
