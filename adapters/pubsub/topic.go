package pubsub

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var topic = driver.Kind{
	Name:  "PubSubTopic",
	API:   "pubsub/v1 projects.topics",
	Path:  "projects/{project}/topics/{id}",
	Asset: "pubsub.googleapis.com/Topic",
	Plain: "messageRetentionDuration",
	Fields: driver.Fields{
		driver.Labels: {},
		"kmsKeyRef":   {To: "kmsKeyName", Ref: "KMSCryptoKey"},

		"messageStoragePolicy.allowedPersistenceRegions": {Set: true, Required: true},

		"schemaSettings":           {Only: "encoding"},
		"schemaSettings.schemaRef": {To: "schema", Ref: "PubSubSchema", Required: true},
	},
}
