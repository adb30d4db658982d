minimal:
  spec: {}
full:
  spec:
    description: In front of the shop
    adaptiveProtectionConfig: {layer7DdosDefenseConfig: {enable: true}}
    advancedOptionsConfig: {logLevel: VERBOSE, userIpRequestHeaders: [x-real-ip]}
    recaptchaOptionsConfig: {redirectSiteKeyRef: {external: challenge}}
    rule:
      - {priority: 2147483647, action: allow, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}
      - {priority: 0, action: deny(403), match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: [192.0.2.0/24]}}}
      - priority: 10
        action: throttle
        match: {expr: {expression: request.path == '/login'}}
        rateLimitOptions: {conformAction: allow, exceedAction: deny(429), rateLimitThreshold: {count: 10, intervalSec: 60}}
      - priority: 20
        action: deny(403)
        match: {expr: {expression: evaluatePreconfiguredWaf('sqli-v33-stable')}}
        preconfiguredWafConfig:
          exclusion: [{targetRuleSet: sqli-v33-stable, requestCookie: [{operator: EQUALS, value: basket}]}]
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created:
  recaptchaOptionsConfig: {redirectSiteKey: projects/test-project/keys/challenge}
  rules:
    - {priority: 0, action: deny(403)}
    - {priority: 10, rateLimitOptions: {rateLimitThreshold: {count: 10}}}
    - {priority: 20, preconfiguredWafConfig: {exclusions: [{requestCookiesToExclude: [{op: EQUALS, val: basket}]}]}}
    - {priority: 2147483647, action: allow}
status: {selfLink: "*", fingerprint: "*"}
edit:
  spec:
    advancedOptionsConfig: {userIpRequestHeaders: []}
    rule:
      - {priority: 2147483647, action: deny(403), match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}
      - {priority: 10, action: allow, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: [198.51.100.0/24]}}}
      - {priority: 30, action: allow, preview: true, match: {expr: {expression: origin.region_code == 'BE'}}}
edited:
  advancedOptionsConfig: {logLevel: VERBOSE, userIpRequestHeaders: null}
  rules:
    - {priority: 10, action: allow, rateLimitOptions: null, match: {expr: null}}
    - {priority: 30, preview: true}
    - {priority: 2147483647, action: deny(403)}
drift:
  - {call: "POST compute.googleapis.com/compute/v1/{name}/addRule", body: {priority: 1, action: allow, match: {expr: {expression: "true"}}}}
  - {call: "POST compute.googleapis.com/compute/v1/{name}/removeRule?priority=30"}
