package engine_test

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func TestDriftIsRecordedWithItsAuthor(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(networkAndFirewall("sourceRanges: [10.0.0.0/8]"))[1]
		b.SetFaults(sandboxctl.Faults{Latency: 50 * time.Millisecond})
		_, err := b.Cloud.As("ada@example.com").Do(t.Context(), "PATCH", firewalls+"web", `{"sourceRanges": ["0.0.0.0/0"]}`)
		require.NoError(t, err)
		b.Settle()

		assert.Regexp(t, `DriftRepaired: Repaired drift: spec.sourceRanges. .* Changed by ada@example.com`, b.Events(key))
		drifts, err := b.Ledger.Drifts()
		require.NoError(t, err)
		require.Len(t, drifts, 1)
		assert.Equal(t, []engine.Change{{Path: "spec.sourceRanges", Live: []any{"0.0.0.0/0"}, Wanted: []any{"10.0.0.0/8"}}}, drifts[0].Changes)
		assert.Equal(t, "ada@example.com", drifts[0].Actor)
		assert.WithinRange(t, drifts[0].Repaired, drifts[0].Noticed.Add(200*time.Millisecond), drifts[0].Noticed.Add(250*time.Millisecond), "read, patch, poll, read")
	})
}

func TestAForgedMessageCostsARead(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Converge(topic("orders", "600s"))
		b.Calls()
		b.Publish(`{"deleted": true, "asset": {"name": "//pubsub.googleapis.com/projects/test-project/topics/orders", "assetType": "pubsub.googleapis.com/Topic"}}`)
		b.Settle()
		assert.Equal(t, []string{"GET 200"}, verbs(b.Calls()))
	})
}

func TestAHintSurvivesARestart(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Converge(topic("orders", "600s"))
		b.fail(sandboxctl.Rule{Status: 503})
		b.setRetention("orders", "900s")
		b.Wait(100 * time.Millisecond) // the message has been taken, and the read has failed
		b.Stop()
		b.fail()
		b.Restart()
		assert.Equal(t, "600s", b.live(topics+"orders", "messageRetentionDuration"))
	})
}

func TestAPassingFaultLeavesAnObjectReady(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(topic("orders", "600s"))[0]
		b.Writes()
		b.fail(sandboxctl.Rule{Status: 503, Times: 2})
		b.LoseLedger()
		assert.Zero(t, b.Writes())

		b.fail(sandboxctl.Rule{Status: 503})
		b.LoseLedger()
		b.RequireReason(key, engine.UpdateFailed, "503")
	})
}

func TestABurstOfMessagesCostsBoundedReads(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.LogLevel.Set(slog.LevelWarn)
		b.Converge(many(100, func(i int) string { return object("PubSubTopic", fmt.Sprint("noisy-", i), "") }))
		b.Calls()
		for i := range 100_000 {
			b.Publish(fmt.Sprintf(`{"asset": {"name": "//pubsub.googleapis.com/projects/test-project/topics/noisy-%d", "assetType": "pubsub.googleapis.com/Topic"}}`, i%100))
			if i%1000 == 999 {
				b.Wait(100 * time.Millisecond)
			}
			if i == 50_500 {
				edited := b.Apply(object("PubSubTopic", "noisy-7", "messageRetentionDuration: 600s"))[0]
				b.Wait(0)
				b.RequireReady(edited)
			}
		}
		b.Settle()
		assert.LessOrEqual(t, len(b.Calls().Reads()), 100*15, "in ten seconds of 10,000 messages each")
	})
}

func TestWithNoFeedTheSweepRepairsWithinTheInterval(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.LogLevel.Set(slog.LevelWarn)
		b.Hear()
		keys := b.Converge(many(1000, func(i int) string {
			return object("PubSubTopic", fmt.Sprint("idle-", i), "messageRetentionDuration: 600s")
		}))
		b.Calls()
		b.Writes()
		b.Wait(50 * time.Minute)
		calls := b.Calls()
		assert.Equal(t, calls, calls.Where(func(call sandboxctl.Call) bool { return call.RPC == "projects.topics.list" }))
		assert.InDelta(t, 12, len(calls), 2, "two pages a sweep, over five intervals")
		assert.Zero(t, b.Writes())

		for round := range 3 {
			b.setRetention("idle-1", "900s")
			b.Do("DELETE "+topics+"idle-999", nil)
			b.Wait(5 * time.Minute)
			if round == 1 {
				b.Stop() // the schedule does not start afresh
				b.Start()
			}
			b.Wait(5 * time.Minute)
			assert.Equal(t, "600s", b.live(topics+"idle-1", "messageRetentionDuration"))
			assert.True(t, b.Exists(topics+"idle-999"))
			assert.Less(t, len(b.Calls()), 20)
		}
		assert.Contains(t, b.Events(keys[1]), "Seen by the sweep")
	})
}

func TestAListThatFailsProvesNothing(t *testing.T) {
	for _, status := range []int{403, 404, 500} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			run(t, func(t *testing.T, b bed) {
				b.Hear()
				b.Converge(many(3, func(i int) string {
					return object("PubSubTopic", fmt.Sprint("topic-", i), "messageRetentionDuration: 600s", interval, "60")
				}))
				b.fail(sandboxctl.Rule{Path: "/topics$", Status: status})
				b.setRetention("topic-1", "900s")
				b.Calls()
				b.Wait(time.Minute)
				assert.Equal(t, []string{"PATCH 200"}, verbs(b.Calls().Writes()))
			})
		})
	}
}

func TestAnIntervalOfZeroRepairsNothing(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(topic("orders", "600s", interval, "0"))[0]
		b.setRetention("orders", "900s")
		b.Calls()
		b.Wait(time.Hour)
		assert.Empty(t, b.Calls())
		b.LoseLedger()
		assert.Empty(t, b.Calls().Writes())
		b.RequireReady(key)

		b.Converge(topic("orders", "700s", interval, "0"))
		assert.Equal(t, "700s", b.live(topics+"orders", "messageRetentionDuration"))
	})
}

func TestReportAppliesEditsAndLeavesDrift(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(networkAndFirewall("sourceRanges: [10.0.0.0/8], priority: 1", mode, "report"))[1]
		b.Do("PATCH "+firewalls+"web", `{"sourceRanges": ["0.0.0.0/0"]}`)
		b.Calls()
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "report leaves this drift in place: spec.sourceRanges")
		b.LoseLedger()
		assert.Empty(t, b.Calls().Writes())

		b.one(networkAndFirewall("sourceRanges: [10.0.0.0/8], priority: 2", mode, "report"))
		assert.Equal(t, "2", b.live(firewalls+"web", "priority"))
		assert.Equal(t, "[0.0.0.0/0]", b.live(firewalls+"web", "sourceRanges"))

		b.Do("DELETE "+firewalls+"web", nil)
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "the resource was deleted")
		assert.False(t, b.Exists(firewalls+"web"))

		b.Annotate(key, mode, "enforce")
		b.Settle()
		b.RequireReady(key)
	})
}

func TestIgnoredFieldsAreSetOnceAndThenLeft(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		manifest := func(rules string) string {
			return object("ComputeNetwork", "net", "autoCreateSubnetworks: false") + object("ComputeFirewall", "web",
				"networkRef: {name: net}, priority: 5, sourceTags: [a], allow: "+rules, "holdfast.dev/ignore-fields", "spec.priority")
		}
		b.Converge(manifest("[{protocol: tcp}]"))
		assert.Equal(t, "5", b.live(firewalls+"web", "priority"))
		b.Do("PATCH "+firewalls+"web", `{"priority": 9}`)
		b.Converge(manifest("[{protocol: udp}]"))
		assert.Equal(t, "9", b.live(firewalls+"web", "priority"))
		assert.Equal(t, "[map[IPProtocol:udp]]", b.live(firewalls+"web", "allowed"))
	})
}

func TestAValueThatDoesNotStickIsSentOnce(t *testing.T) {
	for name, c := range map[string]struct {
		unstored      sandboxctl.Field
		before, after string
		field         string
	}{
		"told by the answer": {sandboxctl.Field{Host: "pubsub.googleapis.com", Path: "messageRetentionDuration"}, object("PubSubTopic", "orders", "resourceID: orders"), topic("orders", "600s"), "spec.messageRetentionDuration"},
		"on creation":        {sandboxctl.Field{Host: "pubsub.googleapis.com", Path: "messageRetentionDuration"}, object("PubSubTopic", "other", ""), topic("orders", "600s"), "spec.messageRetentionDuration"},
		"told by reads":      {sandboxctl.Field{Host: "compute.googleapis.com", Path: "targetTags"}, networkAndFirewall("sourceTags: [a]"), networkAndFirewall("sourceTags: [a], targetTags: [b]"), "spec.targetTags"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, b bed) {
				b.Converge(c.before)
				b.SetFaults(sandboxctl.Faults{Unstored: []sandboxctl.Field{c.unstored}})
				b.Calls()
				key := b.one(c.after)
				b.Restart()
				b.Wait(time.Hour)
				b.RequireReason(key, engine.UpdateFailed, "did not keep "+c.field)
				assert.Len(t, b.Calls().Writes(), 1)
			})
		})
	}
}

func TestAStaleReadIsNotAValueThatDoesNotStick(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Converge(networkAndFirewall("sourceTags: [a]") + topic("orders", "600s"))
		b.SetFaults(sandboxctl.Faults{StaleReads: 2 * time.Second})
		b.Calls()
		keys := b.Converge(networkAndFirewall("sourceTags: [b]") + topic("orders", "900s"))
		assert.Len(t, b.Calls().Writes(), 2)
		assert.NotContains(t, b.Events(keys[1])+b.Events(keys[2]), "UpdateFailed")
	})
}

func TestAFightIsSlowedDownAndReported(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(topic("orders", "600s"))[0]
		b.Cloud = b.Cloud.As("terraform@example.com")
		b.Calls()
		for range 600 {
			if b.live(topics+"orders", "messageRetentionDuration") != "900s" {
				b.setRetention("orders", "900s")
			}
			b.Wait(time.Second)
		}
		assert.Less(t, len(b.Calls().Writes()), 20)
		b.RequireReason(key, engine.UpdateFailed, "terraform@example.com keeps changing spec.messageRetentionDuration")
		assert.Contains(t, b.Events(key), "DriftFight")

		b.Converge(topic("orders", "700s")) // an edit does not wait for the truce
		assert.Equal(t, "700s", b.live(topics+"orders", "messageRetentionDuration"))
	})
}

func TestAPauseMakesNoCallAndResumingActsAtOnce(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		keys := b.Converge(topic("orders", "600s") + object("PubSubTopic", "doomed", ""))
		b.SetTenant("team", func(tenant *engine.Tenant) { tenant.Paused = true })
		b.Hear()
		b.setRetention("orders", "900s")
		b.Delete(keys[1])
		b.Calls()
		b.Writes()
		b.Wait(time.Hour)
		assert.Empty(t, b.Calls())
		assert.Zero(t, b.Writes())

		b.SetTenant("team", func(tenant *engine.Tenant) { tenant.Paused = false })
		b.Wait(time.Second)
		assert.Equal(t, "600s", b.live(topics+"orders", "messageRetentionDuration"))
		assert.False(t, b.Exists(topics+"doomed"))
	})
}

func TestAWriteThatDiedWithTheProcessIsSentAgain(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Converge(networkAndFirewall("sourceTags: [a]"))
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Minute})
		key := b.Apply(networkAndFirewall("sourceTags: [b]"))[1]
		b.Wait(time.Second)
		b.Stop()
		b.Wait(time.Minute)
		b.SetFaults(sandboxctl.Faults{})
		b.Hear()
		b.Do("PATCH "+firewalls+"web", `{"sourceTags": ["a"]}`) // undone before we could see it done
		b.Restart()
		b.RequireReady(key)
		assert.Equal(t, "[b]", b.live(firewalls+"web", "sourceTags"))
	})
}

func TestAGrantRevokedAtOnceIsNotOneThatDoesNotStick(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Hear()
		b.SetFaults(sandboxctl.Faults{Latency: time.Second})
		key := b.Apply(member("ada", "roles/viewer", "user:ada@example.com"))[0]
		for !b.granted("roles/viewer", "user:ada@example.com") {
			b.Wait(100 * time.Millisecond)
		}
		require.NoError(t, b.Cloud.RemoveMember(t.Context(), project, "roles/viewer", "user:ada@example.com"))
		b.Settle()
		b.RequireReady(key)
		assert.Len(t, b.Calls().Writes(), 2)
	})
}

func TestSlowOperationsDoNotDelayARepair(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.LogLevel.Set(slog.LevelWarn)
		b.Converge(networkAndFirewall("sourceRanges: [10.0.0.0/8]"))
		b.SetFaults(sandboxctl.Faults{Latency: 50 * time.Millisecond, OperationTimeByHost: map[string]time.Duration{"sqladmin.googleapis.com": 10 * time.Minute}})
		databases := b.Apply(many(100, func(i int) string {
			return object("SQLInstance", fmt.Sprint("db-", i), "region: us-east1, databaseVersion: POSTGRES_16, settings: {tier: db-custom-2-7680, edition: ENTERPRISE}")
		}))
		b.Wait(time.Minute)
		for _, key := range databases {
			b.RequireReason(key, engine.Updating, "in progress")
		}

		b.Do("PATCH "+firewalls+"web", `{"sourceRanges": ["0.0.0.0/0"]}`)
		b.Wait(time.Second)
		drifts, err := b.Ledger.Drifts()
		require.NoError(t, err)
		require.Len(t, drifts, 1)
		assert.WithinRange(t, drifts[0].Repaired, drifts[0].Noticed, drifts[0].Noticed.Add(250*time.Millisecond), "no more than with none in flight")
	})
}
