secrets:
  probe: {password: correct-horse}
minimal:
  spec:
    displayName: Database port
    timeout: 5s
    resourceGroup: {resourceType: INSTANCE, groupRef: {external: projects/test-project/groups/4711}}
    tcpCheck: {port: 5432}
full:
  spec:
    projectRef: {external: projects/test-project}
    displayName: Front page
    timeout: 10s
    period: 300s
    selectedRegions: [USA, EUROPE]
    contentMatchers: [{content: Welcome}]
    monitoredResource: {type: uptime_url, filterLabels: {host: shop.example.com}}
    httpCheck:
      path: healthz
      useSsl: true
      requestMethod: POST
      contentType: URL_ENCODED
      body: ZGVlcD0x
      maskHeaders: true
      headers: {X-Probe: first}
      authInfo: {username: probe, password: {valueFrom: {secretKeyRef: {name: probe, key: password}}}}
read: {call: "GET monitoring.googleapis.com/v3/{name}"}
created: {period: 300s, httpCheck: {path: /healthz, port: 443, headers: {X-Probe: "******"}}}
edit:
  spec: {timeout: 20s, httpCheck: {path: /ready, headers: {X-Region: eu}}}
edited: {timeout: 20s, httpCheck: {path: /ready, headers: {X-Region: "******"}}}
drift:
  - {call: "PATCH monitoring.googleapis.com/v3/{name}?updateMask=httpCheck.headers", body: {httpCheck: {headers: {X-Other: "1"}}}}
serverNamed: true
