minimal:
  spec: {region: europe-west1, diskConsistencyGroupPolicy: {enabled: true}}
full:
  spec:
    region: europe-west1
    description: Backups at the weekend
    snapshotSchedulePolicy:
      schedule:
        weeklySchedule:
          dayOfWeeks: [{day: SUNDAY, startTime: "02:00"}, {day: SATURDAY, startTime: "03:00"}]
      retentionPolicy: {maxRetentionDays: 21}
      snapshotProperties: {guestFlush: false, storageLocations: [eu], labels: {kept: weeks}}
read: {call: "GET compute.googleapis.com/compute/v1/{name}"}
created: {snapshotSchedulePolicy: {retentionPolicy: {maxRetentionDays: 21}}}
status: {externalRef: "{name}", observedState: {status: READY}}
lacks:
  edit: every field is immutable
  drift: every field is immutable
