package scenarios

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func TestEachFeedBringsRepair(t *testing.T) {
	w := newWorld(t)
	w.start()
	w.converge(shop...)
	for layer, faults := range map[string]sandboxctl.MessageFaults{"asset feed": {DropAudit: 1}, "audit log": {DropAsset: 1}} {
		w.quiesce()
		w.calls()
		require.NoError(t, w.cloud.SetFaults(t.Context(), sandboxctl.Faults{Messages: faults}))
		w.do("PATCH "+firewalls+"ssh", `{"sourceRanges": ["0.0.0.0/0"]}`)
		w.do("DELETE "+subscriptions+"billing", nil)
		w.do("POST iam.googleapis.com/v1/projects/$P/serviceAccounts/worker@$P.iam.gserviceaccount.com:disable", "{}")
		require.NoError(t, w.cloud.RemoveMember(t.Context(), w.url(project), "roles/viewer", "user:ada@example.com"))

		w.awaitEvent("ComputeFirewall ssh: DriftRepaired: Repaired drift: spec.sourceRanges. Seen by the " + layer)
		w.awaitEvent("PubSubSubscription billing: DriftRepaired: Repaired drift: the resource was deleted. Seen by the " + layer)
		w.awaitEvent("IAMPolicyMember views: DriftRepaired: Repaired drift: spec.member. Seen by the " + layer)
		w.awaitEvent("IAMPolicyMember subscribes: DriftRepaired: Repaired drift: spec.member. Seen by the " + layer)
		assert.Equal(t, "[10.0.0.0/8]", w.live(firewalls+"ssh", "sourceRanges"))
		assert.True(t, w.granted(project, "roles/viewer", "user:ada@example.com"))
		assert.True(t, w.granted(subscriptions+"billing", "roles/pubsub.subscriber", "serviceAccount:worker@$P.iam.gserviceaccount.com"))
		w.quiesce()
		assert.ElementsMatch(t, []string{"PATCH ssh", "PUT billing", "POST billing:setIamPolicy", "POST $P:setIamPolicy"}, w.shortWrites(),
			"the account's spec does not say whether it is disabled")
	}
	assert.Regexp(t, "Seen by the audit log.*Changed by "+sandboxctl.DefaultOutsider, w.events())
	assert.Contains(t, w.metrics(), `holdfast_feed_lag_seconds_count{asset_type="compute.googleapis.com/Firewall"`)
}

func TestOddMessagesAreCountedAndHarmless(t *testing.T) {
	w := newWorld(t)
	w.start()
	w.quiesce()
	count := func(outcome string) (n int) {
		_, after, _ := strings.Cut(w.metrics(), fmt.Sprintf(`holdfast_feed_messages_total{outcome=%q,subscription=%q} `, outcome, w.subscription))
		_, err := fmt.Sscan(after, &n)
		require.NoError(t, err)
		return n
	}
	assert.Equal(t, 2, count("text"), "each feed's first message")

	for outcome, message := range map[string]string{
		"text":         "You have successfully configured real time feed",
		"malformed":    `{"asset": {"name": `,
		"unknown_type": `{"asset": {"name": "//spanner.googleapis.com/projects/p/instances/i", "assetType": "spanner.googleapis.com/Instance"}}`,
		"unmanaged":    `{"asset": {"name": "//pubsub.googleapis.com/projects/p/topics/t", "assetType": "pubsub.googleapis.com/Topic"}}`,
	} {
		before := count(outcome)
		require.NoError(t, w.google.Publish("projects/hub-project/topics/holdfast", []byte(message)))
		w.quiesce()
		assert.Equal(t, before+1, count(outcome), outcome)
	}
	assert.Empty(t, w.calls())
	w.converge(`{kind: PubSubTopic, metadata: {name: orders}}`)
}

var floodSize = flag.Int("flood", 5000, "how many messages TestAFloodOfMessages publishes")

func TestAFloodOfMessages(t *testing.T) {
	w := newWorld(t)
	var messages [][]byte
	var objects []string
	for i := range 100 {
		objects = append(objects, w.apply(fmt.Sprintf(`{kind: PubSubTopic, metadata: {name: noisy-%d}}`, i))...)
		messages = append(messages, fmt.Appendf(nil, `{"asset": {"name": "//pubsub.googleapis.com/projects/%s/topics/noisy-%d", "assetType": "pubsub.googleapis.com/Topic"}}`, w.namespace, i))
	}
	w.start()
	w.await(ready, objects...)
	w.quiesce()
	w.calls()
	heap := func() (bytes float64) {
		_, after, _ := strings.Cut(w.metrics(), "\ngo_memstats_heap_sys_bytes ")
		_, err := fmt.Sscan(after, &bytes)
		require.NoError(t, err)
		return bytes
	}
	before, began := heap(), time.Now()

	for range *floodSize / len(messages) {
		require.NoError(t, w.cloud.Publish(t.Context(), "projects/hub-project/topics/holdfast", messages...))
	}
	w.converge(`{kind: PubSubTopic, metadata: {name: noisy-7}, spec: {messageRetentionDuration: 600s}}`)
	backlog, err := w.google.Unacknowledged(w.subscription)
	require.NoError(t, err)
	w.quiesce()

	reads, grown, lasted := len(w.calls().Reads()), (heap()-before)/(1<<20), time.Since(began)
	t.Logf("%d messages in %v: %d reads, a heap %.0f MiB larger, and an edit Ready with %d still to come", *floodSize, lasted, reads, grown, backlog)
	assert.LessOrEqual(t, reads, len(objects)*(12+int(lasted/(3*time.Second))), "a few at once, then one every 3.2 s")
	assert.Less(t, grown, 64.0)
}

func TestASubscriptionThatGoesIsReportedAndRetried(t *testing.T) {
	w := newWorld(t)
	w.start()
	w.converge(shop[5], shop[7])
	w.do("DELETE pubsub.googleapis.com/v1/"+w.subscription, nil)
	eventually(t, func(c *assert.CollectT) { assert.Regexp(c, `holdfast_feed_up\S* 0`, w.metrics()) })

	scope := []string{"--scope", sandboxctl.Organization, "--project", "hub-project"}
	said, status := w.holdfast("", append([]string{"feeds", "check"}, scope...)...)
	assert.Equal(t, 1, status)
	assert.Regexp(t, "missing.*subscriptions/holdfast", said)

	w.calls()
	_, status = w.holdfast("", append([]string{"feeds", "setup", "--dry-run"}, scope...)...)
	assert.Zero(t, status)
	assert.Empty(t, w.calls().Writes().Where(func(call sandboxctl.Call) bool { return !strings.Contains(call.Path, "generateServiceIdentity") }))
	for _, verb := range []string{"setup", "check"} {
		said, status = w.holdfast("", append([]string{"feeds", verb}, scope...)...)
		require.Zero(t, status, said)
	}
	w.do("PATCH "+firewalls+"ssh", `{"sourceRanges": ["0.0.0.0/0"]}`)
	w.awaitLive(firewalls+"ssh", "sourceRanges", "[10.0.0.0/8]")
}

func TestAFeedThatStopsEchoingIsFlagged(t *testing.T) {
	w := newWorld(t)
	w.flags = append(w.flags, "--feed-patience", "1s")
	require.NoError(t, w.cloud.SetFaults(t.Context(), sandboxctl.Faults{Messages: sandboxctl.MessageFaults{Drop: 1}}))
	w.start()
	w.converge(shop...)
	eventually(t, func(c *assert.CollectT) { assert.Regexp(c, `holdfast_feed_silent\S* 1`, w.metrics()) })
}

func TestWithNoSubscriptionTheSweepRepairs(t *testing.T) {
	w := newWorld(t)
	w.subscription = ""
	w.start()
	const topic = `{kind: PubSubTopic, metadata: {name: %s, annotations: {cnrm.cloud.google.com/reconcile-interval-in-seconds: "2"}}, spec: {messageRetentionDuration: 600s}}`
	w.converge(fmt.Sprintf(topic, "one"), fmt.Sprintf(topic, "two"))
	w.do("DELETE "+topics+"two", nil)
	w.awaitEvent("PubSubTopic two: DriftRepaired: .* Seen by the sweep")
	assert.Equal(t, "600s", w.live(topics+"two", "messageRetentionDuration"))
	assert.Equal(t, 1, strings.Count(w.controller.output(), "sweep alone"))
}
