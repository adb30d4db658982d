# Its versions are added by hand.
apiVersion: secretmanager.cnrm.cloud.google.com/v1beta1
kind: SecretManagerSecret
metadata:
  name: payment-key
  namespace: prod
spec:
  replication:
    automatic: true
