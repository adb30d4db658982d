package driver_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

// generator makes valid specs at random: each field is there or not, and values are few, so that zeros and repeats are common.
type generator struct{ *rand.Rand }

func (g generator) oneOf(values ...any) any { return values[g.IntN(len(values))] }

func (g generator) flag() any { return g.IntN(2) == 0 }

func (g generator) subset(least int, values ...any) []any {
	g.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values[:least+g.IntN(len(values)-least+1)]
}

func (g generator) list(least int, item func() any) []any {
	items := []any{}
	for range least + g.IntN(3) {
		items = append(items, item())
	}
	return items
}

// some drops about half of the optional fields.
func (g generator) some(required, optional driver.JSON) driver.JSON {
	for _, name := range slices.Sorted(maps.Keys(optional)) {
		if g.IntN(2) == 0 {
			required[name] = optional[name]
		}
	}
	return required
}

var generators = map[string]func(generator) driver.JSON{
	"ComputeFirewall": func(g generator) driver.JSON {
		return g.some(driver.JSON{
			"networkRef":   driver.JSON{"external": g.oneOf("net", "global/networks/net", "https://www.googleapis.com/compute/v1/projects/test-project/global/networks/net")},
			"sourceRanges": g.subset(1, "10.0.0.0/8", "192.0.2.1", "0.0.0.0/0"),
			"allow": g.list(1, func() any {
				return g.some(driver.JSON{"protocol": g.oneOf("tcp", "udp")}, driver.JSON{"ports": g.subset(0, "22", "80", "1000-2000")})
			}),
		}, driver.JSON{
			"priority": g.oneOf(0, 1, 1000), "disabled": g.flag(), "description": g.oneOf("", "one"), "targetTags": g.subset(0, "a", "b"),
			"logConfig": g.oneOf(driver.JSON{}, driver.JSON{"metadata": "EXCLUDE_ALL_METADATA"}), "enableLogging": g.flag(),
		})
	},
	"StorageBucket": func(g generator) driver.JSON {
		return g.some(driver.JSON{}, driver.JSON{
			"versioning": driver.JSON{"enabled": g.flag()}, "requesterPays": g.flag(), "bucketPolicyOnly": g.flag(), "uniformBucketLevelAccess": g.flag(),
			"storageClass": g.oneOf("STANDARD", "NEARLINE"), "publicAccessPrevention": g.oneOf("inherited", "enforced"),
			"website":          g.some(driver.JSON{}, driver.JSON{"mainPageSuffix": g.oneOf("", "a"), "notFoundPage": "b"}),
			"softDeletePolicy": g.some(driver.JSON{}, driver.JSON{"retentionDurationSeconds": g.oneOf(0, 604800)}),
			"cors": g.list(0, func() any {
				return g.some(driver.JSON{"origin": g.subset(1, "*", "x")}, driver.JSON{"maxAgeSeconds": g.oneOf(0, 5)})
			}),
			"lifecycleRule": g.list(0, func() any {
				return driver.JSON{"action": driver.JSON{"type": "Delete"}, "condition": g.some(driver.JSON{"age": g.oneOf(0, 7)},
					driver.JSON{"withState": g.oneOf("LIVE", "ARCHIVED", "ANY"), "matchesPrefix": g.subset(0, "a", "b")})}
			}),
		})
	},
	"PubSubSubscription": func(g generator) driver.JSON {
		return g.some(driver.JSON{"topicRef": driver.JSON{"external": g.oneOf("topic", "projects/test-project/topics/topic")}}, driver.JSON{
			"ackDeadlineSeconds": g.oneOf(0, 10, 60), "retainAckedMessages": g.flag(), "messageRetentionDuration": g.oneOf("", "600s", "600.000s", "900s"),
			"expirationPolicy": driver.JSON{"ttl": g.oneOf("", "864000s")},
			"retryPolicy":      g.some(driver.JSON{}, driver.JSON{"minimumBackoff": g.oneOf("0s", "1.5s"), "maximumBackoff": "60s"}),
			"pushConfig": g.oneOf(driver.JSON{}, g.some(driver.JSON{"pushEndpoint": "https://example.com"},
				driver.JSON{"noWrapper": driver.JSON{"writeMetadata": g.flag()}, "attributes": driver.JSON{}})),
		})
	},
}

// Each spec in a random series is applied over what the last has left. Ready
// means that a read showed no difference, so every spec must be reachable from
// every state, and then stay put.
func TestWhatWasJustAppliedShowsNoDrift(t *testing.T) {
	for kind, generate := range generators {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			testbed.Run(t, func(b *testbed.Bed) {
				prepare(b)
				g := generator{rand.New(rand.NewPCG(7, 0))}
				for range 60 {
					manifest := testbed.Stream(driver.JSON{"kind": kind, "metadata": driver.JSON{"name": "subject"}, "spec": generate(g)})
					b.T.Log(strings.Join(strings.Fields(manifest), " "))
					b.Converge(manifest)
					b.Calls()
					b.LoseLedger()
					require.Empty(b.T, b.Calls().Writes())
				}
			})
		})
	}
}

func prepare(b *testbed.Bed) {
	b.Do("POST compute.googleapis.com/compute/v1/projects/test-project/global/networks", `{"name": "net", "autoCreateSubnetworks": false}`)
	b.Do("PUT pubsub.googleapis.com/v1/projects/test-project/topics/topic", nil)
}

func resolve(t testing.TB, cloud driver.Cloud, obj *engine.Object) (engine.Adapter, engine.Target) {
	for _, adapter := range testbed.Catalog().Adapters(cloud) {
		if adapter.Kind().Name == obj.Kind {
			target, err := adapter.Resolve(context.Background(), engine.Request{Object: obj})
			require.NoError(t, err)
			return adapter, target
		}
	}
	t.Fatal("no such kind")
	return nil, nil
}

// mutations returns copies of a value that each differ from it in one place.
func mutations(value any) (mutated []any) {
	switch value := value.(type) {
	case driver.JSON:
		for name, member := range value {
			for _, other := range mutations(member) {
				mutated = append(mutated, with(value, name, other))
			}
		}
	case []any:
		for i, item := range value {
			for _, other := range mutations(item) {
				mutated = append(mutated, append(append(append([]any{}, value[:i]...), other), value[i+1:]...))
			}
		}
		if len(value) > 0 {
			mutated = append(mutated, []any{})
		}
	case bool:
		mutated = append(mutated, !value)
	case int64:
		mutated = append(mutated, value+1)
	case string:
		mutated = append(mutated, "9"+value)
	}
	return mutated
}

func TestAChangedManagedFieldAlwaysShows(t *testing.T) {
	// The API's names for spec fields that are enforced whole.
	managed := map[string]map[string]string{
		"ComputeFirewall":    {"allow": "allowed", "sourceRanges": "sourceRanges", "priority": "priority", "disabled": "disabled", "targetTags": "targetTags"},
		"StorageBucket":      {"lifecycleRule": "lifecycle", "cors": "cors", "versioning": "versioning", "requesterPays": "billing", "storageClass": "storageClass"},
		"PubSubSubscription": {"ackDeadlineSeconds": "ackDeadlineSeconds", "expirationPolicy": "expirationPolicy", "topicRef": "topic", "messageRetentionDuration": "messageRetentionDuration"},
	}
	for kind, generate := range generators {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			testbed.Run(t, func(b *testbed.Bed) {
				prepare(b)
				g, checked := generator{rand.New(rand.NewPCG(11, 0))}, 0
				for i := range 40 {
					obj := b.Object(b.Converge(testbed.Stream(driver.JSON{"kind": kind, "metadata": driver.JSON{"name": fmt.Sprint("subject-", i)}, "spec": generate(g)}))[0])
					adapter, target := resolve(b.T, b.Clients, obj)
					lives, err := adapter.Read(b.T.Context(), []engine.Target{target})
					require.NoError(b.T, err)
					for field, apiField := range managed[kind] {
						if obj.Spec[field] == nil {
							continue
						}
						for _, other := range mutations(lives[0][apiField]) {
							plan, err := target.Plan(b.T.Context(), with(lives[0], apiField, other), engine.Terms{})
							require.NoError(b.T, err)
							require.Len(b.T, plan.Changes, 1, "%v against %v", obj.Spec[field], other)
							assert.True(b.T, engine.Path("spec."+field).Covers(plan.Changes[0].Path), plan.Changes[0].Path)
							checked++
						}
					}
				}
				assert.Greater(b.T, checked, 60)
			})
		})
	}
}

func offline(t testing.TB) driver.Cloud {
	cloud, err := driver.Connect("http://127.0.0.1:1")
	require.NoError(t, err)
	return cloud
}

// FuzzNames holds that whatever a manifest calls a resource, its name stays in
// its own collection and is read back from the pinned identity unchanged.
func FuzzNames(f *testing.F) {
	for _, seed := range []string{"orders", "a/b", "..", "a:b?c#d", "%2F", "projects/x/topics/y", " ", "é"} {
		f.Add(seed, "test-project")
		f.Add("orders", seed)
	}
	cloud := offline(f)
	adapter, _ := resolve(f, cloud, &engine.Object{Key: engine.Key{Kind: "PubSubTopic", Namespace: "p", Name: "t"}})
	f.Fuzz(func(t *testing.T, id, project string) {
		if strings.Trim(strings.TrimPrefix(project, "projects/"), "0123456789") == "" {
			t.Skip("a number needs the cloud")
		}
		obj := &engine.Object{
			Key:  engine.Key{Kind: "PubSubTopic", Namespace: "team", Name: "topic"},
			Spec: driver.JSON{"resourceID": id}, Annotations: map[string]string{"cnrm.cloud.google.com/project-id": project},
		}
		target, err := adapter.Resolve(t.Context(), engine.Request{Object: obj})
		if err != nil {
			require.Equal(t, engine.Invalid, engine.ClassOf(err), err)
			return
		}
		name := target.Claim().Name
		require.Regexp(t, `^//pubsub\.googleapis\.com/projects/[^/]+/topics/[^/]+$`, name)
		require.True(t, strings.HasSuffix(string(name), string(name.AnyProject())[len("//pubsub.googleapis.com/projects/-"):]))

		pinned := &engine.Object{Key: obj.Key, Annotations: map[string]string{"holdfast.dev/identity": string(name)}}
		recalled, err := adapter.Resolve(t.Context(), engine.Request{Object: pinned, Goal: engine.Remove})
		require.NoError(t, err)
		require.Equal(t, name, recalled.Claim().Name)
	})
}

func BenchmarkDiff(b *testing.B) {
	rule := func(field, protocol string) []any {
		return []any{driver.JSON{field: protocol, "ports": []any{"80", "443"}}, driver.JSON{field: "icmp"}}
	}
	_, target := resolve(b, offline(b), &engine.Object{Key: engine.Key{Kind: "ComputeFirewall", Namespace: "p", Name: "web"}, Spec: driver.JSON{
		"networkRef": driver.JSON{"external": "net"}, "allow": rule("protocol", "tcp"), "sourceRanges": []any{"10.0.0.0/8", "192.0.2.0/24"},
	}})
	live := driver.JSON{
		"network": "https://www.googleapis.com/compute/v1/projects/p/global/networks/net",
		"allowed": rule("IPProtocol", "tcp"), "sourceRanges": []any{"192.0.2.0/24", "10.0.0.0/8"}, "priority": int64(1000),
	}
	b.ReportAllocs()
	for b.Loop() {
		if plan, err := target.Plan(b.Context(), live, engine.Terms{}); err != nil || plan.Action != engine.None {
			b.Fatal(plan, err)
		}
	}
}

func with(block driver.JSON, name string, value any) driver.JSON {
	block = maps.Clone(block)
	block[name] = value
	return block
}
