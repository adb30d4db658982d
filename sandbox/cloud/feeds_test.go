package cloud_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const (
	events = pubsub + "topics/events"
	sinks  = "logging.googleapis.com/v2/" + sandboxctl.Organization + "/sinks"
)

// listening returns a world with a subscribed topic, and the member that publishes for feeds.
func listening(t *testing.T) (w world, agent string) {
	w = newWorld(t)
	w.do("PUT", events, nil)
	w.do("PUT", pubsub+"subscriptions/events", `{"topic": "projects/acme/topics/events"}`)
	identity := w.do("POST", "serviceusage.googleapis.com/v1beta1/projects/acme/services/cloudasset.googleapis.com:generateServiceIdentity", nil)
	return w, "serviceAccount:" + identity.Str("response.email")
}

func (w world) feed(id string, contentType any, assetType string) {
	w.do("POST", "cloudasset.googleapis.com/v1/projects/acme/feeds?%24alt=json%3Benum-encoding%3Dint", sim.Object{"parent": "projects/acme", "feedId": id, "feed": sim.Object{
		"contentType": contentType, "assetTypes": []string{assetType},
		"feedOutputConfig": sim.Object{"pubsubDestination": sim.Object{"topic": "projects/acme/topics/events"}},
	}})
}

func (w world) message() sim.Object {
	w.t.Helper()
	messages := w.inbox.take()
	require.Len(w.t, messages, 1)
	return messages[0]
}

func TestAssetFeeds(t *testing.T) {
	w, agent := listening(t)
	w.feed("resources", 1, "iam.googleapis.com.*")
	w.do("POST", accounts, `{"accountId": "unheard"}`)
	assert.Empty(t, w.inbox.take(), "the agent may not publish yet")

	w.bind(events, "roles/pubsub.publisher", agent)
	w.feed("policies", "IAM_POLICY", "iam.googleapis.com/ServiceAccount")
	assert.Contains(t, w.message().Str("text"), "You have successfully configured")

	w.do("PUT", pubsub+"topics/unwatched", nil)
	w.do("POST", "iam.googleapis.com/v1/projects/rival/serviceAccounts", `{"accountId": "unwatched"}`)
	id := w.do("POST", accounts, `{"accountId": "robot-one"}`).Str("uniqueId")
	created := w.message()
	assert.Equal(t, "//iam.googleapis.com/projects/acme/serviceAccounts/"+id, created.Str("asset.name"))
	assert.Equal(t, []string{w.get(project).Str("name"), sandboxctl.Organization}, created.Strings("asset.ancestors"))
	assert.Equal(t, robot, created.Str("asset.resource.data.email"))

	w.bind(accounts+"/"+robot, "roles/viewer", "allUsers")
	assert.Len(t, w.message().List("asset.iamPolicy.bindings"), 1)
	w.do("DELETE", accounts+"/unheard@acme.iam.gserviceaccount.com", nil)
	deleted := w.message()
	assert.True(t, deleted.Bool("deleted") && deleted.Has("priorAsset.resource") && !deleted.Has("asset.resource"), deleted)
}

func TestAuditSinks(t *testing.T) {
	w, _ := listening(t)
	w.refused(400, "Invalid filter", "POST", sinks, `{"name": "bad", "destination": "storage.googleapis.com/b", "filter": "a=(b"}`)
	sink := w.do("POST", sinks, sim.Object{
		"name": "audit", "destination": "pubsub.googleapis.com/projects/acme/topics/events",
		"filter": `log_id("cloudaudit.googleapis.com/activity") AND protoPayload.serviceName=("compute.googleapis.com" OR "iam.googleapis.com")`,
	})
	w.bind(events, "roles/pubsub.publisher", sink.Str("writerIdentity"))
	w.network("unheard")
	assert.Empty(t, w.inbox.take(), "the sink does not include children")

	w.do("PATCH", sinks+"/audit?updateMask=include_children", `{"includeChildren": true}`)
	w.do("PUT", pubsub+"topics/filtered", nil)
	w.caller = w.outsider.As("mallory@example.com")
	w.network("vpc")
	entries := w.inbox.take()
	require.Len(t, entries, 2)
	assert.True(t, entries[0].Bool("operation.first") && entries[1].Bool("operation.last"))
	assert.Equal(t, "projects/acme/global/networks/vpc", entries[1].Str("protoPayload.resourceName"))
	assert.Equal(t, "mallory@example.com", entries[1].Str("protoPayload.authenticationInfo.principalEmail"))
}

func TestMessageFaults(t *testing.T) {
	w, agent := listening(t)
	w.feed("resources", "RESOURCE", "pubsub.googleapis.com/Topic")
	w.bind(events, "roles/pubsub.publisher", agent)
	heard := func(faults sandboxctl.MessageFaults) int {
		w.faults(sandboxctl.Faults{Messages: faults})
		w.do("PATCH", events, `{"updateMask": "labels"}`)
		return len(w.inbox.take())
	}
	assert.Equal(t, 0, heard(sandboxctl.MessageFaults{Drop: 1}))
	assert.Equal(t, 0, heard(sandboxctl.MessageFaults{DropAsset: 1}))
	assert.Equal(t, 1, heard(sandboxctl.MessageFaults{DropAudit: 1}))
	assert.Equal(t, 2, heard(sandboxctl.MessageFaults{Repeat: 1}))
	assert.Equal(t, 0, heard(sandboxctl.MessageFaults{Delay: time.Hour}))
	if heard(sandboxctl.MessageFaults{Jitter: 50 * time.Millisecond}) == 0 {
		assert.Eventually(t, func() bool { return len(w.inbox.take()) == 1 }, time.Minute, 5*time.Millisecond)
	}
}
