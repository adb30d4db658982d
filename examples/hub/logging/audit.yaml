apiVersion: logging.cnrm.cloud.google.com/v1beta1
kind: LoggingLogSink
metadata:
  name: audit
  namespace: security
spec:
  filter: logName:"cloudaudit.googleapis.com"
  uniqueWriterIdentity: true
  destination:
    storageBucketRef:
      name: acme-audit-logs
