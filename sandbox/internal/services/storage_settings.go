package services

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// A bucket's access list and notifications are no assets, and are audited under
// its name. The list is not mirrored in the bucket's IAM policy, as the real one is.
func init() {
	const audited, selfLink = "projects/_/buckets/{private.bucket}", "https://www.googleapis.com/storage/v1/"
	missing := func(*sim.Call, string) error { return sim.NotFound("The specified key does not exist.") }

	sim.Register(sim.Collection{
		API: "storage/v1", Name: "bucketAccessControls", AuditName: audited, GoesWithParent: true, Missing: missing,
		ID:        func(_ *sim.Call, data sim.Object) string { return data.Str("entity") },
		IDPattern: `allUsers|allAuthenticatedUsers|(user|group|domain)-\S+|project-(owners|editors|viewers)-\S+`,
		Defaults:  sim.Object{"kind": "storage#bucketAccessControl"},
		Required:  []string{"role"},
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			if role := next.Data.Str("role"); !slices.Contains([]string{"OWNER", "WRITER", "READER"}, role) {
				return sim.Invalid("Invalid role %q.", role)
			}
			bucket := path.Base(next.Parent())
			next.Private["bucket"] = bucket
			next.Data.Merge(sim.Object{"bucket": bucket, "entity": next.ID(), "id": bucket + "/" + next.ID(), "selfLink": selfLink + next.Name})
			if kind, who, _ := strings.Cut(next.ID(), "-"); kind == "domain" {
				next.Data["domain"] = who
			} else if strings.Contains(who, "@") {
				next.Data["email"] = who
			}
			return nil
		},
		Verbs: map[string]sim.Handler{
			"get": withAccessList(sim.Get), "list": withAccessList(sim.List), "insert": withAccessList(sim.Create),
			"patch": withAccessList(sim.Patch), "update": withAccessList(sim.Patch), "delete": withAccessList(sim.Delete),
		},
	})

	sim.Register(sim.Collection{
		API: "storage/v1", Name: "notifications", AuditName: audited, GoesWithParent: true, Missing: missing,
		ID:       sim.ServerPicked(6),
		Defaults: sim.Object{"kind": "storage#notification", "payload_format": "JSON_API_V1"},
		Required: []string{"topic"},
		Prepare: func(c *sim.Call, _, next *sim.Resource) error {
			next.Private["bucket"] = path.Base(next.Parent())
			topic := strings.TrimPrefix(next.Data.Str("topic"), "//pubsub.googleapis.com/")
			next.Data.Merge(sim.Object{"id": next.ID(), "selfLink": selfLink + next.Name, "topic": "//pubsub.googleapis.com/" + topic})
			return checkBucketNotification(c, next, topic)
		},
	})
}

// withAccessList refuses a bucket that has none, and counts each write as one to the bucket.
func withAccessList(handle sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		bucket := c.Find("storage", "b/"+strings.Split(c.Name, "/")[1])
		if bucket == nil {
			return nil, sim.NotFound("The specified bucket does not exist.")
		}
		if bucket.Data.Bool("iamConfiguration.uniformBucketLevelAccess.enabled") {
			return nil, sim.Invalid("A bucket with uniform bucket-level access has no legacy ACL.")
		}
		answer, err := handle(c)
		if err == nil && c.Verb() != "get" && c.Verb() != "list" {
			bucket = bucket.Clone()
			bucket.Data["metageneration"] = strconv.FormatInt(bucket.Data.Int("metageneration")+1, 10)
			c.Save(bucket)
		}
		return answer, err
	}
}

var objectEvent = regexp.MustCompile(`^OBJECT_(FINALIZE|METADATA_UPDATE|DELETE|ARCHIVE|INITIALIZE)$`)

func checkBucketNotification(c *sim.Call, config *sim.Resource, topicName string) error {
	if format := config.Data.Str("payload_format"); format != "JSON_API_V1" && format != "NONE" {
		return sim.Invalid("Invalid payload format %q.", format)
	}
	for _, event := range config.Data.Strings("event_types") {
		if !objectEvent.MatchString(event) {
			return sim.Invalid("Invalid event type %q.", event)
		}
	}
	topic := c.Find("pubsub", topicName)
	if topic == nil {
		return sim.Invalid("Cloud Pub/Sub topic '%s' not found.", topicName)
	}
	agent := "serviceAccount:service-" + c.ProjectNumber(config.Project) + "@gs-project-accounts.iam.gserviceaccount.com"
	for _, holder := range []*sim.Resource{topic, c.Find("cloudresourcemanager", "projects/"+topic.Project)} {
		for _, binding := range c.Policy(holder).Objects("bindings") {
			publishes := slices.Contains([]string{"roles/pubsub.publisher", "roles/pubsub.editor", "roles/pubsub.admin"}, binding.Str("role"))
			if publishes && slices.Contains(binding.Strings("members"), agent) {
				return nil
			}
		}
	}
	return sim.Denied("%s may not publish to the topic '%s'.", agent, topicName)
}
