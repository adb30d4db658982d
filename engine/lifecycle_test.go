package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func TestACreateCostsThreeCallsAndTwoObjectWrites(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.SetFaults(sandboxctl.Faults{Messages: sandboxctl.MessageFaults{Delay: 20 * time.Millisecond}})
		key := b.Converge(topic("orders", "600s"))[0]
		assert.Equal(t, []string{"GET 404", "PUT 200", "GET 200"}, verbs(b.Calls()), "the last read answers both echoes")
		assert.Equal(t, "UpToDate: The resource is up to date\n", b.Events(key))
		assert.Equal(t, 3, b.Writes(), "the pin, the status and the Event")

		obj := b.Object(key)
		assert.Equal(t, []string{"cnrm.cloud.google.com/finalizer"}, obj.Finalizers)
		assert.Equal(t, map[string]string{
			"holdfast.dev/identity":            "//pubsub.googleapis.com/projects/test-project/topics/orders",
			"cnrm.cloud.google.com/project-id": "test-project",
		}, obj.Annotations)

		b.Restart()
		assert.Empty(t, b.Calls())
		assert.Zero(t, b.Writes())
	})
}

func TestADependentStartsTheMomentItsReferentIsReady(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		subscription := b.one(object("PubSubSubscription", "billing", "topicRef: {name: orders}"))
		b.RequireReason(subscription, engine.DependencyNotFound, "reference PubSubTopic team/orders is not found")
		assert.Empty(t, b.Object(subscription).Finalizers)

		b.fail(sandboxctl.Rule{Method: "PUT", Status: 400, Message: "not today"})
		b.one(topic("orders", "600s"))
		b.RequireReason(subscription, engine.DependencyNotReady, "reference PubSubTopic team/orders is not ready")

		b.Calls()
		b.fail()
		b.Wait(3 * time.Minute)
		b.RequireReady(subscription)
		writes := b.Calls().Writes()
		require.Len(t, writes, 2)
		assert.Equal(t, writes[0].Time, writes[1].Time)
	})
}

func TestAFailingReferentDoesNotStopTheRepairOfItsDependents(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		firewall := b.Converge(networkAndFirewall("sourceRanges: [10.0.0.0/8]"))[1]
		network := b.one(object("ComputeNetwork", "net", "autoCreateSubnetworks: true"))
		b.RequireReason(network, engine.UpdateFailed, "cannot make changes to immutable field(s): spec.autoCreateSubnetworks")

		b.Do("PATCH "+firewalls+"web", `{"sourceRanges": ["0.0.0.0/0"]}`)
		b.Settle()
		assert.Equal(t, "[10.0.0.0/8]", b.live(firewalls+"web", "sourceRanges"))
		b.RequireReady(firewall)
	})
}

func TestAManifestThatResolvesElsewhereIsRefused(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(topic("orders", "600s"))[0]
		b.SetTenant("team", func(tenant *engine.Tenant) { tenant.Annotations["cnrm.cloud.google.com/project-id"] = "elsewhere" })
		b.Settle()
		b.RequireReady(key)

		b.Calls()
		b.one(topic("orders", "600s", "cnrm.cloud.google.com/project-id", "elsewhere"))
		b.RequireReason(key, engine.UpdateFailed, "cannot make changes to immutable field(s)")
		assert.Empty(t, b.Calls())

		b.remove(key)
		assert.False(t, b.Exists(topics+"orders"), "the pinned resource is the one deleted")
		assert.Empty(t, b.Calls().Matching("elsewhere"))
	})
}

func TestAProjectNumberNamesTheSameResource(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		number := b.live(project, "projectNumber")
		key := b.Converge(topic("orders", "600s", "cnrm.cloud.google.com/project-id", number))[0]
		assert.EqualValues(t, "//pubsub.googleapis.com/projects/test-project/topics/orders", b.Object(key).Identity())
		b.Converge(object("PubSubSubscription", "billing", "topicRef: {external: projects/"+number+"/topics/orders}"))
		b.Calls()
		b.LoseLedger()
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestBadObjectsFailAloneAndSayWhy(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		for manifest, message := range map[string]string{
			object("PubSubTopic", "a", "message_retention_duration: 1s"):                                            "spec.message_retention_duration: unknown field; did you mean messageRetentionDuration?",
			object("PubSubSubscription", "b", "topicRef: {external: t}, filter: 3"):                                 "spec.filter: must be of type string, not integer",
			object("PubSubSubscription", "c", "topicRef: {external: t, name: t}"):                                   "spec.topicRef: must have either name or external",
			object("PubSubSubscription", "d", ""):                                                                   "spec.topicRef: is required",
			object("PubSubTopic", "e", "resourceID: ../subscriptions/x"):                                            "spec.resourceID",
			object("PubSubTopic", "f", "resourceID: '..'"):                                                          "is not a valid name",
			object("PubSubTopic", "g", "", mode, "obsreve"):                                                         `"obsreve" is not enforce, report or observe`,
			object("PubSubTopic", "h", "", interval, "-1"):                                                          interval,
			object("PubSubTopic", "i", "", "holdfast.dev/ignore-fields", "spec.nothing"):                            "PubSubTopic has no field spec.nothing",
			object("StorageBucket", "j", "", "cnrm.cloud.google.com/force-destroy", "ja"):                           `"ja" is neither true nor false`,
			object("StorageBucket", "k", "lifecycleRule: [{action: {type: Delete}, condition: {withState: DEAD}}]"): `spec.lifecycleRule[0].condition.withState: "DEAD" is not one of ANY, ARCHIVED, LIVE`,
		} {
			b.RequireReason(b.one(manifest), engine.UpdateFailed, message)
		}
		assert.Empty(t, b.Calls())
		b.Converge(topic("orders", "600s"))
	})
}

func TestAnIDStaysTextInTheURL(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Converge(topic("orders", "600s"))
		key := b.one(object("PubSubTopic", "sly", `resourceID: "orders:getIamPolicy?x=#"`))
		assert.False(t, b.Object(key).Ready())
		for _, call := range b.Calls() {
			assert.NotContains(t, call.RPC, "IamPolicy")
			assert.Empty(t, call.Query)
		}
	})
}

func TestAnOmittedFieldIsLeftAndABadLabelSkipped(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(topic("orders", "600s"))[0]
		b.Converge(`{"apiVersion": "pubsub.cnrm.cloud.google.com/v1beta1", "kind": "PubSubTopic",
			"metadata": {"name": "orders", "labels": {"version": "1.2", "tier": "gold"}}, "spec": {"resourceID": "orders"}}`)
		assert.Equal(t, "600s", b.live(topics+"orders", "messageRetentionDuration"))
		assert.Equal(t, "map[managed-by-cnrm:true tier:gold]", b.live(topics+"orders", "labels"))
		events := b.Events(key)
		assert.Contains(t, events, "FieldUnmanaged: No longer managed, and left as it is in the cloud: spec.messageRetentionDuration")
		assert.Contains(t, events, "ValueSkipped: Label version=1.2 is not sent")
	})
}

func TestObserveWritesNothing(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.SetTenant("team", func(tenant *engine.Tenant) { tenant.Annotations[mode] = "observe" })
		key := b.one(object("IAMServiceAccount", "terraformed", "displayName: Ours"))
		b.RequireReason(key, engine.UpdateFailed, "does not exist")

		b.Do("POST iam.googleapis.com/v1/projects/test-project/serviceAccounts", `{"accountId": "terraformed"}`)
		b.Wait(time.Minute)
		b.RequireReady(key)
		assert.Equal(t, "terraformed@test-project.iam.gserviceaccount.com", b.Object(key).Status["email"])
		assert.Empty(t, b.Object(key).Finalizers)
		assert.Empty(t, b.Calls().Writes())

		b.Converge(object("IAMPolicyMember", "grant", "resourceRef: {kind: Project}, role: roles/viewer, memberFrom: {serviceAccountRef: {name: terraformed}}", mode, "enforce"))
		assert.True(t, b.granted("roles/viewer", "serviceAccount:terraformed@test-project.iam.gserviceaccount.com"))
	})
}

func TestAnOperationIsResumedAfterARestart(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Minute})
		key := b.Apply(object("ComputeNetwork", "net", "autoCreateSubnetworks: false"))[0]
		b.Wait(time.Minute)
		b.RequireReason(key, engine.Updating, "Update in progress")
		b.Restart()
		b.Wait(10 * time.Minute)
		b.RequireReady(key)
		assert.Len(t, b.Calls().Writes(), 1)
	})
}

func TestAFailedOperationReachesTheStatus(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.fail(sandboxctl.Rule{Method: "POST", Stage: sandboxctl.InOperation, Status: 400, Message: "no room"})
		key := b.Apply(object("ComputeNetwork", "net", "autoCreateSubnetworks: false"))[0]
		b.Wait(100 * time.Second)
		b.RequireReason(key, engine.UpdateFailed, "no room")
		assert.Less(t, len(b.Calls().Writes()), 12, "it backs off")
		assert.NotContains(t, b.Events(key), "keeps changing", "a failure is no fight")
	})
}

func TestALostAnswerMakesNoDuplicateAndNoLeak(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.SetFaults(sandboxctl.Faults{HiddenAfterCreate: 2 * time.Second, Rules: []sandboxctl.Rule{{Method: "PUT", Stage: sandboxctl.After, Drop: true}}})
		key := b.Apply(topic("orders", "600s"))[0]
		b.Wait(100 * time.Millisecond)
		b.remove(key)
		assert.False(t, b.Exists(topics+"orders"), "the 404 was no proof that there was nothing to delete")
		assert.Equal(t, []string{"PUT 0", "DELETE 200"}, verbs(b.Calls().Writes()))
	})
}

func TestA404SoonAfterOurCreateMeansWait(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.SetFaults(sandboxctl.Faults{HiddenAfterCreate: time.Minute})
		key := b.Apply(object("IAMServiceAccount", "newcomer", ""))[0]
		b.Wait(2 * time.Minute)
		b.RequireReady(key)
		assert.Len(t, b.Calls().Writes(), 1)
	})
}

func TestDefaultRoutesGoOnlyFromANetworkThatWeMade(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Do("POST "+networks[:len(networks)-1], `{"name": "adopted", "autoCreateSubnetworks": false}`)
		b.fail(sandboxctl.Rule{Path: "routes", Status: 503})
		const spec = "autoCreateSubnetworks: false, deleteDefaultRoutesOnCreate: true"
		keys := b.Apply(object("ComputeNetwork", "adopted", spec) + object("ComputeNetwork", "made", spec))
		b.Settle()
		assert.False(t, b.Object(keys[1]).Ready())

		b.fail()
		b.LoseLedger()
		b.RequireReady(keys...)
		routes := b.Do("GET compute.googleapis.com/compute/v1/projects/test-project/global/routes", nil)["items"].([]any)
		require.Len(t, routes, 1)
		assert.Contains(t, routes[0].(engine.JSON)["network"], "/adopted")
	})
}

func TestWorkKeepsToItsBudget(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Rate = func(engine.Quota) rate.Limit { return 5 }
		b.Restart()
		b.Converge(topic("orders", "600s"))
		keys := b.Apply(many(200, func(i int) string { return object("PubSubTopic", fmt.Sprint("bulk-", i), "") }))
		b.Wait(20 * time.Second)

		b.setRetention("orders", "900s")
		b.Wait(time.Second)
		assert.Equal(t, "600s", b.live(topics+"orders", "messageRetentionDuration"), "drift goes ahead of the backlog")
		assert.LessOrEqual(t, len(b.Calls().Reads()), 5*21+25+10)
		b.Wait(5 * time.Minute)
		b.RequireReady(keys...)
	})
}

func TestDriftDoesNotWaitForTheWorkersOfABacklog(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		const call = 10 * time.Second
		b.Converge(topic("orders", "600s"))
		b.Wait(time.Second)
		b.SetFaults(sandboxctl.Faults{Latency: call})
		b.Apply(many(100, func(i int) string { return object("PubSubTopic", fmt.Sprint("bulk-", i), "") }))
		b.Wait(time.Second)

		b.setRetention("orders", "900s")
		b.Wait(2*call + time.Second)
		assert.Equal(t, "600s", b.live(topics+"orders", "messageRetentionDuration"))
	})
}

func TestAQuotaErrorIsAWaitAndSlowsOnlyItsAPI(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Rate = func(engine.Quota) rate.Limit { return 100 }
		b.Restart()
		b.SetFaults(sandboxctl.Faults{Quotas: []sandboxctl.Quota{{Host: "pubsub.googleapis.com", Access: sandboxctl.Write, Limit: 10, Window: time.Second}}})
		keys := b.Apply(many(300, func(i int) string { return object("PubSubTopic", fmt.Sprint("bulk-", i), "") }))
		b.Wait(2 * time.Second)
		account := b.Apply(object("IAMServiceAccount", "unhindered", ""))[0]
		b.Wait(time.Millisecond)
		b.RequireReady(account)

		b.Calls()
		b.Wait(5 * time.Minute)
		b.RequireReady(keys...)
		refused := b.Calls().Where(func(call sandboxctl.Call) bool { return call.Status == 429 })
		assert.Less(t, len(refused), 150, "once the budget has shrunk")
		assert.NotContains(t, b.Events(keys[299]), "UpdateFailed")
	})
}

func TestOutputsFollowTheStatus(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(object("IAMServiceAccount", "worker", "",
			"holdfast.dev/output-to", "ConfigMap/account", "holdfast.dev/output-fields", "EMAIL=status.email, status.uniqueId"))[0]
		first := b.Published("account").Data
		assert.Equal(t, "worker@test-project.iam.gserviceaccount.com", first["EMAIL"])

		b.Do("DELETE iam.googleapis.com/v1/"+b.Object(key).Status["name"].(string), nil)
		b.Settle()
		assert.NotEqual(t, first["uniqueId"], b.Published("account").Data["uniqueId"])

		b.Annotate(key, "holdfast.dev/output-fields", "status.nothing")
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "the object has no status.nothing")
	})
}
