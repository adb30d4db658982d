minimal:
  spec: {locationID: eur3}
full:
  spec:
    projectRef: {external: test-project}
    resourceID: (default)
    locationID: europe-west1
    concurrencyMode: OPTIMISTIC
    deleteProtectionState: DELETE_PROTECTION_DISABLED
read: {call: "GET firestore.googleapis.com/v1/{name}"}
created: {type: FIRESTORE_NATIVE, locationId: europe-west1, concurrencyMode: OPTIMISTIC}
status: {externalRef: "{name}", observedState: {uid: "*", earliestVersionTime: "*", versionRetentionPeriod: 3600s}}
edit:
  spec: {pointInTimeRecoveryEnablement: POINT_IN_TIME_RECOVERY_ENABLED}
edited: {versionRetentionPeriod: 604800s, concurrencyMode: OPTIMISTIC}
drift:
  - {call: "PATCH firestore.googleapis.com/v1/{name}?updateMask=concurrencyMode", body: {concurrencyMode: PESSIMISTIC}}
