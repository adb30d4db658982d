package serviceusage_test

import (
	"fmt"
	"strings"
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
	host      = "serviceusage.googleapis.com"
	compute   = "compute.googleapis.com"
	container = "container.googleapis.com"
)

func services(ids ...string) string {
	var manifests []engine.JSON
	for _, id := range ids {
		manifests = append(manifests, engine.JSON{"kind": "Service", "metadata": engine.JSON{"name": id}})
	}
	return testbed.Stream(manifests...)
}

// applyTogether has the controller find n services, and any others, when it starts.
func applyTogether(b *testbed.Bed, n int, others ...string) []engine.Key {
	for i := range n {
		others = append(others, fmt.Sprintf("api%d.googleapis.com", i))
	}
	b.Stop()
	keys := b.Apply(services(others...))
	b.Restart()
	return keys
}

func state(b *testbed.Bed, id string) string {
	return driver.Text(b.Do("GET "+host+"/v1/projects/"+testbed.Project+"/services/"+id, nil), "state")
}

func TestServicesOfAProjectShareCalls(t *testing.T) {
	for n, calls := range map[int]int{15: 1, 50: 3} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.SetFaults(sandboxctl.Faults{Latency: 50 * time.Millisecond, OperationTime: time.Second})
			b.RequireReady(applyTogether(b, n)...)
			writes := b.Calls().Writes()
			assert.Len(t, writes, calls)
			assert.Empty(t, writes.Matching(" 400"))

			b.Wait(time.Hour)
			assert.Len(t, b.Calls().Matching(host), 1, "a sweep is one list")
		})
	}
}

func TestMisspeltServiceFailsAloneAndCanBeDeleted(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{Latency: 50 * time.Millisecond})
		keys := applyTogether(b, 7, "dns.gogleapis.com")
		b.RequireReady(keys[1:]...)
		b.RequireReason(keys[0], engine.UpdateFailed, "dns.gogleapis.com")
		b.Delete(keys[0])
		b.Wait(time.Minute)
		assert.NotContains(t, b.Keys(), keys[0])
	})
}

func TestDisablingFollowsTheDirectives(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(services(compute, container))
		b.Annotate(keys[1], "cnrm.cloud.google.com/disable-on-destroy", "false")
		b.Delete(keys...)
		b.Settle()
		require.Equal(t, keys[:1], b.Keys())
		b.RequireReason(keys[0], engine.DeleteFailed, container)
		assert.Equal(t, []string{"ENABLED", "ENABLED"}, []string{state(b, compute), state(b, container)})

		b.Annotate(keys[0], "cnrm.cloud.google.com/disable-dependent-services", "true")
		b.Settle()
		assert.Empty(t, b.Keys())
		assert.Equal(t, []string{"DISABLED", "DISABLED"}, []string{state(b, compute), state(b, container)})
	})
}

func TestServiceGoesWithItsProjectButNotOnAPlain403(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(services(compute, container))
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Host: host, Status: 403}}})
		b.Delete(keys[0])
		b.Wait(time.Hour)
		b.RequireReason(keys[0], engine.DeleteFailed, "403")

		b.SetFaults(sandboxctl.Faults{})
		require.NoError(t, b.Cloud.ShutDownProject(b.T.Context(), testbed.Project))
		b.Wait(time.Hour)
		assert.Equal(t, keys[1:], b.Keys())
	})
}

func TestServiceIdentityFeedsAGrantAfterASlowOperation(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 20 * time.Second})
		keys := b.Apply(testbed.Stream(
			engine.JSON{"kind": "ServiceIdentity", "metadata": engine.JSON{"name": "pubsub.googleapis.com"}},
			engine.JSON{"kind": "IAMPolicyMember", "metadata": engine.JSON{"name": "agent"}, "spec": engine.JSON{
				"resourceRef": engine.JSON{"kind": "Project"}, "role": "roles/viewer",
				"memberFrom": engine.JSON{"serviceIdentityRef": engine.JSON{"name": "pubsub.googleapis.com"}},
			}},
		))
		b.Wait(time.Second)
		b.Restart()
		b.Wait(time.Minute)
		b.RequireReady(keys...)
		assert.Len(t, b.Calls().Matching("generateServiceIdentity"), 1)

		email := driver.Text(b.Object(keys[0]).Status, "email")
		assert.True(t, strings.HasSuffix(email, "@gcp-sa-pubsub.iam.gserviceaccount.com"), email)
		policy, err := b.Cloud.Policy(b.T.Context(), "cloudresourcemanager.googleapis.com/v3/projects/"+testbed.Project)
		require.NoError(t, err)
		assert.True(t, policy.Has("roles/viewer", "serviceAccount:"+email))
	})
}
