package redis_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	location = "redis.googleapis.com/v1/projects/" + testbed.Project + "/locations/europe-west1"
	cache    = location + "/instances/cache"
)

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: redis.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func instance(spec string) string {
	return manifest("RedisInstance", "cache", "region: europe-west1, "+spec)
}

func run(t *testing.T, test func(b *testbed.Bed)) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST compute.googleapis.com/compute/v1/projects/"+testbed.Project+"/global/networks", `{"name": "default", "autoCreateSubnetworks": false}`)
		test(b)
	})
}

func TestTheAuthStringGoesToASecretAndNowhereElse(t *testing.T) {
	run(t, func(b *testbed.Bed) {
		key := b.Converge(instance("memorySizeGb: 1, authEnabled: true"))[0]
		requirePublished := func() string {
			value := driver.Text(b.Do("GET "+cache+"/authString", nil), "authString")
			require.NotEmpty(t, value)
			published := b.Published("cache-auth-string")
			require.True(t, published.Secret)
			require.Equal(t, map[string]string{"authString": value}, published.Data)
			require.NotContains(t, fmt.Sprint(*b.Object(key), b.Events(key)), value)
			return value
		}
		first := requirePublished()

		// Turning AUTH off and on is how the string is rotated, and leaves the instance as it was.
		b.Hear()
		for _, body := range []string{`{}`, `{"authEnabled": true}`} {
			b.Do("PATCH "+cache+"?updateMask=authEnabled", body)
		}
		b.Wait(15 * time.Minute)
		assert.NotEqual(t, first, requirePublished(), "after a sweep")
	})
}

func TestAnInstanceWhoseAuthStringIsRefusedIsNotReady(t *testing.T) {
	run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: "/authString$", Status: 403, Message: "no getAuthString"}}})
		key := b.Apply(instance("memorySizeGb: 1, authEnabled: true"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "no getAuthString")
		b.SetFaults(sandboxctl.Faults{})
		b.Wait(15 * time.Minute)
		b.RequireReady(key)
		assert.NotEmpty(t, b.Published("cache-auth-string").Data)
	})
}

func TestAnUpgradeComesFirstAndSurvivesALostLedger(t *testing.T) {
	run(t, func(b *testbed.Bed) {
		key := b.Converge(instance("memorySizeGb: 1, redisVersion: REDIS_6_X"))[0]
		b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Minute})
		b.Calls()
		b.Apply(instance("memorySizeGb: 2, redisVersion: REDIS_7_2"))
		b.Wait(time.Minute)
		b.LoseLedger()
		assert.False(t, b.Object(key).Ready())
		b.Wait(time.Hour)
		b.RequireReady(key)

		writes := b.Calls().Writes()
		require.Len(t, writes, 2)
		assert.Contains(t, writes[0].Path, ":upgrade")
		assert.JSONEq(t, `{"redisVersion": "REDIS_7_2"}`, string(writes[0].Body))
		assert.Equal(t, "updateMask=memorySizeGb", writes[1].Query)
	})
}

func TestADowngradeIsReportedAndReplacesNothing(t *testing.T) {
	run(t, func(b *testbed.Bed) {
		key := b.Converge(instance("memorySizeGb: 1, redisVersion: REDIS_7_2"))[0]
		b.Calls()
		b.Apply(instance("memorySizeGb: 1, redisVersion: REDIS_6_X"))
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "must be newer")
		assert.Empty(t, b.Calls().Matching("DELETE"))
	})
}

func TestReplicationKeepsSecondariesThatTheSpecOmitsAndSwitchesOver(t *testing.T) {
	run(t, func(b *testbed.Bed) {
		cluster := func(name, replication string) string {
			return manifest("RedisCluster", name, "location: europe-west1, shardCount: 1, crossClusterReplicationConfig: {"+replication+"}")
		}
		live := func(name, field string) any {
			return driver.Get(b.Do("GET "+location+"/clusters/"+name, nil), "crossClusterReplicationConfig."+field)
		}
		east := b.Converge(cluster("east", "clusterRole: PRIMARY"))[0]
		b.Converge(cluster("west", "clusterRole: SECONDARY, primaryCluster: {clusterRef: {name: east}}"))
		assert.Len(t, live("east", "secondaryClusters"), 1)
		assert.Empty(t, b.Calls().Matching("PATCH"))

		b.Annotate(east, "holdfast.dev/mode", "observe")
		b.Converge(cluster("west", "clusterRole: PRIMARY, secondaryClusters: [{clusterRef: {name: east}}]"))
		assert.Nil(t, live("west", "primaryCluster"))
		assert.Equal(t, "SECONDARY", live("east", "clusterRole"))
	})
}
