given:
  - {kind: PrivateCACAPool, metadata: {name: internal}, spec: {location: europe-west1, tier: ENTERPRISE}}
  - {kind: StorageBucket, metadata: {name: shop-revocations}, spec: {}}
minimal:
  spec:
    location: europe-west1
    caPoolRef: {external: internal}
    type: SUBORDINATE
    lifetime: 31536000s
    keySpec: {algorithm: EC_P256_SHA256}
    config: {subjectConfig: {subject: {commonName: Shop issuing}}, x509Config: {caOptions: {isCa: true}}}
full:
  metadata: {labels: {team: shop}}
  spec:
    projectRef: {external: projects/test-project}
    location: europe-west1
    caPoolRef: {name: internal}
    type: SELF_SIGNED
    lifetime: 315360000s
    gcsBucketRef: {name: shop-revocations}
    keySpec:
      cloudKmsKeyVersionRef: {external: projects/test-project/locations/europe-west1/keyRings/pki/cryptoKeys/root/cryptoKeyVersions/1}
    config:
      subjectConfig:
        subject: {commonName: Shop root, organization: Shop}
        subjectAltName: {dnsNames: [shop.example.com]}
      x509Config:
        caOptions: {isCa: true, zeroMaxIssuerPathLength: true}
        keyUsage: {baseKeyUsage: {certSign: true, crlSign: true}}
read: {call: "GET privateca.googleapis.com/v1/{name}"}
created: {deleteTime: null, gcsBucket: shop-revocations, labels: {team: shop}, config: {x509Config: {caOptions: {maxIssuerPathLength: 0}}}}
status: {state: STAGED, tier: ENTERPRISE, pemCaCertificates: ["*"]}
edit:
  metadata: {labels: {team: platform}}
edited: {labels: {team: platform}}
drift:
  - {call: "PATCH privateca.googleapis.com/v1/{name}?updateMask=labels", body: {labels: {}}}
deleted: {state: DELETED}
