minimal:
  spec: {location: europe-west1, tier: DEVOPS}
full:
  metadata: {labels: {team: shop}}
  spec:
    projectRef: {external: projects/test-project}
    location: europe-west1
    tier: ENTERPRISE
    publishingOptions: {publishCaCert: true, publishCrl: false}
    issuancePolicy:
      maximumLifetime: 2592000s
      allowedKeyTypes: [{rsa: {minModulusSize: 2048}}, {ellipticCurve: {signatureAlgorithm: ECDSA_P256}}]
      identityConstraints: {allowSubjectPassthrough: false, allowSubjectAltNamesPassthrough: true}
      baselineValues:
        caOptions: {isCa: false, zeroMaxIssuerPathLength: true}
        keyUsage: {baseKeyUsage: {certSign: false}, extendedKeyUsage: {serverAuth: true}}
read: {call: "GET privateca.googleapis.com/v1/{name}"}
created:
  labels: {team: shop}
  issuancePolicy: {maximumLifetime: 2592000s, baselineValues: {caOptions: {isCa: false, maxIssuerPathLength: 0}}}
status: {externalRef: "{name}"}
edit:
  spec: {publishingOptions: {publishCrl: true}, issuancePolicy: {maximumLifetime: 86400s}}
edited:
  publishingOptions: {publishCaCert: true, publishCrl: true}
  issuancePolicy: {maximumLifetime: 86400s, baselineValues: {caOptions: {maxIssuerPathLength: 0}}}
drift:
  - {call: "PATCH privateca.googleapis.com/v1/{name}?updateMask=issuancePolicy.baselineValues.caOptions.maxIssuerPathLength", body: {}}
