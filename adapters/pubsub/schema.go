package pubsub

import (
	"net/url"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var schema = driver.Kind{
	Name:  "PubSubSchema",
	API:   "pubsub/v1 projects.schemas",
	Path:  "projects/{project}/schemas/{id}",
	Asset: "pubsub.googleapis.com/Schema",
	Query: url.Values{"view": {"FULL"}}, // a list leaves out the definition otherwise
	Fields: driver.Fields{
		"projectRef": driver.ProjectRef,
		"type":       {Immutable: true},
		"definition": {UpdatedBy: "commit"}, // as a new revision
	},
}
