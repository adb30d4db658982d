minimal:
  spec: {location: europe-west1}
full:
  metadata: {labels: {team: shop}}
  spec:
    projectRef: {external: projects/test-project}
    location: europe-west1
    description: For servers
    identityConstraints:
      allowSubjectPassthrough: false
      allowSubjectAltNamesPassthrough: true
      celExpression: {expression: "subject_alt_names.all(san, san.type == DNS)"}
    passthroughExtensions: {knownExtensions: [EXTENDED_KEY_USAGE, BASE_KEY_USAGE]}
    predefinedValues:
      caOptions: {isCa: false}
      keyUsage: {extendedKeyUsage: {serverAuth: true}}
      additionalExtensions: [{objectId: {objectIdPath: [1, 3, 6, 1, 4]}, critical: false, value: BQA=}]
read: {call: "GET privateca.googleapis.com/v1/{name}"}
created: {description: For servers, predefinedValues: {additionalExtensions: [{value: BQA=}]}}
status: {createTime: "*"}
edit:
  spec: {description: For peers, predefinedValues: {keyUsage: {extendedKeyUsage: {clientAuth: true}}}}
edited: {description: For peers, predefinedValues: {keyUsage: {extendedKeyUsage: {clientAuth: true, serverAuth: true}}}}
drift:
  - {call: "PATCH privateca.googleapis.com/v1/{name}?updateMask=predefinedValues", body: {predefinedValues: {caOptions: {isCa: true}}}}
