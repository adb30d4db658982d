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

func TestTheOlderObjectOwnsTheResource(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		older := b.Converge(topic("z/older", "600s"))[0]
		b.Calls()
		younger := b.one(topic("a/younger", "900s"))
		b.RequireReason(younger, engine.ManagementConflict, "PubSubTopic z/older")
		b.LoseLedger()
		b.RequireReason(younger, engine.ManagementConflict, "PubSubTopic z/older")
		b.RequireReady(older)
		assert.Empty(t, b.Calls().Writes())

		b.remove(older)
		b.RequireReady(younger)
		assert.Equal(t, []string{"PATCH 200"}, verbs(b.Calls().Writes()), "it is handed over, not deleted and made again")
	})
}

func TestTheLastCoOwnerOutDeletes(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		keys := b.Converge(topic("a", "600s") + topic("b", "600s") + topic("c", "600s"))
		b.Stop()
		b.Delete(keys[0])
		b.LoseLedger()
		assert.True(t, b.Exists(topics+"orders"))
		b.remove(keys[1:]...)
		assert.False(t, b.Exists(topics+"orders"))
	})
}

func TestARenameWhileDownKeepsTheResource(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		old := b.Converge(topic("a-old", "600s"))[0]
		b.Stop()
		b.Delete(old)
		renamed := b.Apply(topic("z-new", "600s"))[0]
		b.Calls()
		b.Restart()
		b.RequireReady(renamed)
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestAClaimThatCannotReadDoesNotCount(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.SetTenant("squatter", func(tenant *engine.Tenant) {
			tenant.Principal = engine.Principal{KeySecret: "none", Namespace: "squatter"}
		})
		b.Stop()
		b.Apply(topic("squatter/orders", "900s", "holdfast.dev/identity", "//pubsub.googleapis.com/projects/test-project/topics/orders"))
		b.Wait(time.Minute)
		b.Start()
		b.remove(b.Converge(topic("orders", "600s"))...)
		assert.False(t, b.Exists(topics+"orders"))
	})
}

func TestMembersOfOnePolicyShareTheirCalls(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.LogLevel.Set(slog.LevelWarn)
		require.NoError(t, b.Cloud.AddMember(t.Context(), project, "roles/viewer", "user:foreign@example.com"))
		b.Stop()
		b.SetFaults(sandboxctl.Faults{Latency: 50 * time.Millisecond})
		keys := b.Apply(many(200, func(i int) string {
			return member(fmt.Sprintf("ns-%d/m-%d", i%7, i), "roles/viewer", fmt.Sprintf("user:u%d@example.com", i))
		}))
		b.Restart()
		b.RequireReady(keys...)
		assert.LessOrEqual(t, len(b.Calls().Writes()), 3)

		b.Wait(time.Hour)
		assert.LessOrEqual(t, len(b.Calls()), 8, "one read a sweep")

		b.remove(keys...)
		assert.LessOrEqual(t, len(b.Calls().Writes()), 3)
		assert.False(t, b.granted("roles/viewer", "user:u0@example.com"))
		assert.True(t, b.granted("roles/viewer", "user:foreign@example.com"))
	})
}

func TestABadMemberFailsAlone(t *testing.T) {
	run(t, func(_ *testing.T, b bed) {
		b.LogLevel.Set(slog.LevelError)
		b.Stop()
		good := b.Apply(many(30, func(i int) string {
			return member(fmt.Sprint("m-", i), "roles/viewer", fmt.Sprintf("user:u%d@example.com", i))
		}))
		bad := b.Apply(member("m-1a", "roles/viewer", "nobody") + member("m-2a", "roles/viewer", "serviceAccount:unborn@test-project.iam.gserviceaccount.com"))
		b.Restart()
		b.RequireReady(good...)
		b.RequireReason(bad[0], engine.UpdateFailed, "nobody")
		b.RequireReason(bad[1], engine.UpdateFailed, "unborn")

		b.Converge(object("IAMServiceAccount", "unborn", ""))
		b.Wait(2 * time.Minute)
		b.RequireReady(bad[1])
		b.remove(bad[0])
	})
}

func TestAGrantStaysWhileAnyObjectClaimsIt(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		const ada = "user:ada@example.com"
		keys := b.Converge(member("a/one", "roles/viewer", ada) + member("b/two", "roles/viewer", "user:Ada@example.com") + member("b/three", "roles/viewer", ada))
		b.Stop()
		b.Delete(keys[0])
		b.Calls()
		b.LoseLedger()
		assert.Empty(t, b.Calls().Writes())

		b.Converge(member("b/three", "roles/editor", ada))
		assert.True(t, b.granted("roles/viewer", ada))
		b.Calls()
		b.Converge(member("b/two", "roles/browser", ada))
		assert.Len(t, b.Calls().Writes(), 1, "an edit adds and drops in one write")
		assert.False(t, b.granted("roles/viewer", ada))
		assert.True(t, b.granted("roles/browser", ada))
	})
}

func TestAForeignLeaseIsRespected(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		expiry := fmt.Sprint(time.Now().Add(30 * time.Minute).Unix())
		b.Do("PUT "+topics+"orders", engine.JSON{"labels": engine.JSON{"cnrm-lease-holder-id": "other", "cnrm-lease-expiration": expiry}})
		key := b.one(topic("orders", "600s"))
		b.RequireReason(key, engine.ManagementConflict, "leased to other")
		assert.Empty(t, b.Calls().Writes())

		b.Wait(35 * time.Minute)
		b.RequireReady(key)
		assert.Equal(t, "other", b.live(topics+"orders", "labels.cnrm-lease-holder-id"))
	})
}

func TestAClaimOnWhatSeemsAbsentDoesNotCountUntilItIsMade(t *testing.T) {
	run(t, func(_ *testing.T, b bed) {
		b.fail(sandboxctl.Rule{Method: "PUT", Status: 403})
		older := b.one(topic("a/older", "900s"))
		b.RequireReason(older, engine.UpdateFailed, "403")
		b.fail()
		b.Hear()
		younger := b.Apply(topic("b/younger", "600s"))[0]
		b.Wait(time.Millisecond)
		b.RequireReady(younger)

		b.Wait(3 * time.Minute) // now it has read the resource, and is the older
		b.RequireReady(older)
		b.RequireReason(younger, engine.ManagementConflict, "a/older")
	})
}
