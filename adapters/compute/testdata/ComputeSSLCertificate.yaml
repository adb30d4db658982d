secrets:
  tls:
    chain: |
      -----BEGIN CERTIFICATE-----
      bm90IGEgcmVhbCBjZXJ0aWZpY2F0ZQ==
      -----END CERTIFICATE-----
    key: not-a-real-key
minimal:
  spec:
    location: global
    certificate: {valueFrom: {secretKeyRef: {name: tls, key: chain}}}
    privateKey: {value: nor-is-this}
full:
  spec:
    location: global
    description: For the shop
    certificate: {valueFrom: {secretKeyRef: {name: tls, key: chain}}}
    privateKey: {valueFrom: {secretKeyRef: {name: tls, key: key}}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {description: For the shop, certificate: "*", type: SELF_MANAGED}
status: {selfLink: "*", expireTime: "*"}
lacks:
  edit: the API cannot change a certificate
  drift: the API cannot change a certificate
  export: the private key is required, and cannot be read
