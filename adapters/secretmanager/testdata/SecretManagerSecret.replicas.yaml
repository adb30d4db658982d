given:
  - {kind: KMSKeyRing, metadata: {name: vault}, spec: {location: europe-west1}}
  - {kind: KMSCryptoKey, metadata: {name: wrapping}, spec: {keyRingRef: {name: vault}}}
minimal:
  spec: {replication: {automatic: false, userManaged: {replicas: [{location: us-east1}, {location: europe-west4}]}}}
full:
  spec:
    ttl: 864000s
    replication:
      userManaged:
        replicas: [{location: europe-west1, customerManagedEncryption: {kmsKeyRef: {name: wrapping}}}]
read: {call: "GET secretmanager.googleapis.com/v1/{name}"}
created: {expireTime: "*", replication: {userManaged: {replicas: [{location: europe-west1, customerManagedEncryption: {kmsKeyName: "*"}}]}}}
edit:
  spec: {ttl: 1728000s, annotations: {owner: shop}}
edited: {expireTime: "*", annotations: {owner: shop}}
drift:
  - {call: "PATCH secretmanager.googleapis.com/v1/{name}?updateMask=annotations", body: {annotations: {owner: nobody}}}
