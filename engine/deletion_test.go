package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func TestOnlyAnObjectThatSaysSoDestroys(t *testing.T) {
	for name, c := range map[string]struct {
		annotation, value string
		kept, stuck       bool
	}{
		"abandon":              {deletionPolicy, "abandon", true, false},
		"any other policy":     {deletionPolicy, "none", false, false},
		"observe":              {mode, "observe", true, false},
		"report":               {mode, "report", false, false},
		"an unknown mode":      {mode, "observed", true, true},
		"a damaged identity":   {"holdfast.dev/identity", "//pubsub.googleapis.com/projects/test-project/subscriptions/orders", true, true},
		"an identity with ../": {"holdfast.dev/identity", "//pubsub.googleapis.com/projects/../topics/orders", true, true},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, b bed) {
				key := b.Converge(topic("orders", "600s"))[0]
				b.Stop()
				b.Delete(key)
				b.Annotate(key, c.annotation, c.value)
				b.Restart()
				_, exists := b.Get(key)
				assert.Equal(t, c.stuck, exists)
				assert.Equal(t, c.kept, b.Exists(topics+"orders"))
			})
		})
	}
}

func TestDependentsGoFirstWithoutNoise(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		keys := b.Converge(networkAndFirewall("sourceTags: [a]") + object("ComputeSubnetwork", "sub", "region: us-east1, ipCidrRange: 10.0.0.0/24, networkRef: {name: net}"))
		b.SetFaults(sandboxctl.Faults{OperationTime: 3 * time.Second})
		b.Delete(keys[0])
		b.Settle()
		b.RequireReason(keys[0], engine.Deleting, "Waiting for the objects that use it")

		b.remove(keys[1:]...)
		assert.Empty(t, b.Keys())
		assert.False(t, b.Exists(networks+"net"))
		assert.NotContains(t, b.Events(keys[0]), "Failed")
	})
}

func TestAPlain403IsNotGone(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		keys := b.Converge(topic("orders", "600s") + member("grant", "roles/viewer", "user:ada@example.com"))
		b.fail(sandboxctl.Rule{Path: "topics|IamPolicy", Status: 403})
		b.Delete(keys...)
		b.Settle()
		b.RequireReason(keys[0], engine.DeleteFailed, "403")
		b.RequireReason(keys[1], engine.DeleteFailed, "403")

		require.NoError(t, b.Cloud.ShutDownProject(t.Context(), "test-project"))
		b.Wait(3 * time.Minute)
		assert.Empty(t, b.Keys(), "a project that is shut down has taken them along")
	})
}

func TestAMemberGoesAfterItsAccountAndItsTarget(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		const from = "role: roles/viewer, memberFrom: {serviceAccountRef: {name: worker}}, "
		keys := b.Converge(object("IAMServiceAccount", "worker", "") + topic("orders", "600s") +
			object("IAMPolicyMember", "on-project", from+"resourceRef: {kind: Project}") +
			object("IAMPolicyMember", "on-topic", from+"resourceRef: {kind: PubSubTopic, name: orders}"))
		b.remove(keys[:2]...)
		assert.Contains(t, b.Do("POST "+project+":getIamPolicy", "{}")["bindings"].([]any)[0].(engine.JSON)["members"].([]any)[0], "deleted:")

		b.LoseLedger()
		b.remove(keys[2:]...)
		assert.Nil(t, b.Do("POST "+project+":getIamPolicy", "{}")["bindings"])
	})
}

func TestABucketIsEmptiedOnlyWhenTold(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		key := b.Converge(object("StorageBucket", "storage", ""))[0]
		for _, name := range append([]string{"a/b c?.txt", "o", "100%"}, many(120, func(int) string { return "x" })) {
			require.NoError(t, b.Cloud.PutObject(t.Context(), "storage", name))
		}
		b.Delete(key)
		b.Settle()
		b.RequireReason(key, engine.DeleteFailed, "not empty")

		b.Annotate(key, "cnrm.cloud.google.com/force-destroy", "true")
		b.Settle()
		assert.Empty(t, b.Keys())
		assert.False(t, b.Exists("storage.googleapis.com/storage/v1/b/storage"))
	})
}

func TestABucketOfAnotherProjectIsNeverOurs(t *testing.T) {
	run(t, func(t *testing.T, b bed) {
		b.Do("POST storage.googleapis.com/storage/v1/b?project=stranger", `{"name": "shop"}`)
		key := b.one(object("StorageBucket", "shop", ""))
		b.RequireReason(key, engine.UpdateFailed, "belongs to project number")
		b.remove(key)
		assert.Empty(t, b.Calls().Writes())
	})
}
