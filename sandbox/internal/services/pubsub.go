package services

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const (
	pubsubID     = `[a-zA-Z][\w.~+%-]{2,254}`
	deletedTopic = "_deleted-topic_"
	pubsubDay    = 24 * time.Hour
)

func init() {
	sim.Register(sim.Collection{
		API: "pubsub/v1", Name: "projects.topics", IDPattern: pubsubID,
		Asset: "pubsub.googleapis.com/Topic", AssetLacks: []string{"schemaSettings", "messageRetentionDuration"},
		Refs: []sim.Ref{
			{Field: "schemaSettings.schema", Weak: true},
			{Field: "kmsKeyName", Service: "cloudkms", Weak: true},
		},
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			return checkPubSubDuration(next.Data, "messageRetentionDuration", 10*time.Minute, 31*pubsubDay)
		},
		Deleted: func(c *sim.Call, topic *sim.Resource) { orphanReferrers(c, topic, "topic", deletedTopic) },
		Verbs:   map[string]sim.Handler{"publish": publishMessages},
	})

	sim.Register(sim.Collection{
		API: "pubsub/v1", Name: "projects.subscriptions", IDPattern: pubsubID,
		Asset: "pubsub.googleapis.com/Subscription", AssetLacks: []string{"expirationPolicy.ttl", "cloudStorageConfig"},
		Required:  []string{"topic"},
		Immutable: []string{"topic", "filter", "enableMessageOrdering"},
		Defaults: sim.Object{
			"ackDeadlineSeconds":                    10,
			"messageRetentionDuration":              "604800s",
			"expirationPolicy":                      sim.Object{"ttl": "2678400s"},
			"pushConfig":                            sim.Object{},
			"state":                                 "ACTIVE",
			"retryPolicy?.minimumBackoff":           "10s",
			"retryPolicy?.maximumBackoff":           "600s",
			"deadLetterPolicy?.maxDeliveryAttempts": 5,
			"bigqueryConfig?.state":                 "ACTIVE",
			"cloudStorageConfig?.state":             "ACTIVE",
			"cloudStorageConfig?.maxDuration":       "300s",
		},
		Refs: []sim.Ref{
			{Field: "topic", Weak: true},
			{Field: "deadLetterPolicy.deadLetterTopic", Weak: true},
			{Field: "cloudStorageConfig.bucket", Service: "storage", Prefix: "b/", Weak: true},
		},
		Prepare: prepareSubscription,
		Deleted: func(c *sim.Call, r *sim.Resource) { c.WithBroker(func(b sim.Broker) { b.Remove(r.Name) }) },
		Verbs: map[string]sim.Handler{
			"detach": sim.SetField("detached", true),
			"modifyPushConfig": sim.Edit(func(c *sim.Call, data sim.Object) error {
				data.Set("pushConfig", c.Body["pushConfig"])
				return nil
			}),
		},
	})

	sim.Register(sim.Collection{
		API: "pubsub/v1", Name: "projects.schemas", IDPattern: pubsubID,
		Asset:    "pubsub.googleapis.com/Schema",
		Required: []string{"type", "definition"},
		Prepare:  prepareSchemaRevision,
		Render: func(c *sim.Call, _ *sim.Resource, view sim.Object) {
			if asked := c.Query.Get("view"); asked == "BASIC" || c.Verb() == "list" && asked != "FULL" {
				view.Delete("definition")
			}
		},
		Deleted: func(c *sim.Call, schema *sim.Resource) {
			orphanReferrers(c, schema, "schemaSettings.schema", "_deleted-schema_")
		},
		Verbs: map[string]sim.Handler{"commit": sim.Edit(commitSchema)},
	})
}

// orphanReferrers leaves a tombstone in the field that named a deleted resource.
func orphanReferrers(c *sim.Call, deleted *sim.Resource, field, tombstone string) {
	for _, r := range c.Referrers(deleted) {
		if c.Canonical("pubsub", r.Data.Str(field)) == deleted.Name {
			r = r.Clone()
			r.Data.Set(field, tombstone)
			c.Save(r)
		}
	}
}

func checkPubSubDuration(data sim.Object, field string, least, most time.Duration) error {
	if d, err := time.ParseDuration(data.Str(field)); data.Has(field) && (err != nil || d < least || d > most) {
		return sim.Invalid("The value for %s is out of bounds: %s is not between %v and %v.", field, data.Str(field), least, most)
	}
	return nil
}

var topicName = regexp.MustCompile(`^projects/[^/]+/topics/[^/]+$`)

func prepareSubscription(_ *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if old == nil && !topicName.MatchString(data.Str("topic")) {
		return sim.Invalid("Invalid resource name given (name=%s).", data.Str("topic"))
	}
	if deadline := data.Int("ackDeadlineSeconds"); deadline < 10 || deadline > 600 {
		return sim.Invalid("The value for ackDeadlineSeconds is out of bounds: %d is not between 10 and 600.", deadline)
	}
	if attempts := data.Int("deadLetterPolicy.maxDeliveryAttempts"); data.Has("deadLetterPolicy") && (attempts < 5 || attempts > 100) {
		return sim.Invalid("The value for maxDeliveryAttempts is out of bounds: %d is not between 5 and 100.", attempts)
	}
	if data.Has("cloudStorageConfig") && !data.Has("cloudStorageConfig.avroConfig") {
		data.Default("cloudStorageConfig.textConfig", sim.Object{})
	}
	for _, err := range []error{
		checkPubSubDuration(data, "messageRetentionDuration", 10*time.Minute, 31*pubsubDay),
		checkPubSubDuration(data, "expirationPolicy.ttl", pubsubDay, 100*365*pubsubDay),
		checkPubSubDuration(data, "retryPolicy.minimumBackoff", 0, 10*time.Minute),
		checkPubSubDuration(data, "retryPolicy.maximumBackoff", 0, 10*time.Minute),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

func prepareSchemaRevision(c *sim.Call, _, next *sim.Resource) error {
	definition := next.Data.Str("definition")
	if next.Data.Str("type") == "AVRO" && !json.Valid([]byte(definition)) ||
		next.Data.Str("type") == "PROTOCOL_BUFFER" && !strings.Contains(definition, "message") {
		return sim.Invalid("The definition is not a valid %s schema.", next.Data.Str("type"))
	}
	revisions := next.Private.Int("revisions") + 1
	if revisions > 20 {
		return sim.Precondition("A schema has at most 20 revisions.")
	}
	next.Private.Set("revisions", revisions)
	next.Data.Merge(sim.Object{"revisionId": c.NewNumber(8), "revisionCreateTime": sim.Now()})
	return nil
}

func commitSchema(c *sim.Call, data sim.Object) error {
	if given := c.Body.Str("schema.type"); given != data.Str("type") {
		return sim.Invalid("A revision must have the schema's type, %s, and not %q.", data.Str("type"), given)
	}
	data.Set("definition", c.Body.Get("schema.definition"))
	return nil
}

func publishMessages(c *sim.Call) (sim.Object, error) {
	topic, err := c.Target()
	if err != nil {
		return nil, err
	}
	var messages []sim.Message
	var ids []string
	for _, given := range c.Body.Objects("messages") {
		m := sim.Message{Attributes: map[string]string{}}
		m.Data, _ = sim.DecodeBytes(given.Str("data")) // checked with the request
		for name, value := range given.Obj("attributes") {
			m.Attributes[name], _ = value.(string)
		}
		messages, ids = append(messages, m), append(ids, c.NewNumber(16))
	}
	if len(messages) == 0 {
		return nil, sim.Invalid("The request has no messages.")
	}
	c.Publish(topic, messages...)
	return sim.Object{"messageIds": ids}, nil
}
