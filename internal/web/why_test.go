package web

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/explain"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

// why returns an explanation, with its chain and its causes in short.
func (s *site) why(key engine.Key) (why explain.Explanation, chain, causes []string) {
	why = ask[objectDetail](s, objectPath(key)).Why
	for _, link := range why.Chain {
		chain = append(chain, fmt.Sprint(strings.Repeat(">", link.Depth), link.Object.Name, " ", link.State))
	}
	for _, cause := range why.Causes {
		causes = append(causes, fmt.Sprint(cause.Type, " ", cause.Object.Name))
	}
	return why, chain, causes
}

func TestWhyFollowsEveryBranchAndKnowsTheNextAttempt(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: "schemas", Status: 403, Message: "no schemas for you"}}})
		keys := b.Apply(subscription("billing", "topicRef: {name: orders}, deadLetterPolicy: {deadLetterTopicRef: {name: lost}}") +
			topic("orders", "schemaSettings: {schemaRef: {name: order}, encoding: JSON}") +
			manifest("pubsub", "PubSubSchema", "order", `type: AVRO, definition: '{"type": "string"}'`))
		b.Wait(10 * time.Minute)
		billing := engine.Key{Kind: "PubSubSubscription", Namespace: testbed.Namespace, Name: "billing"}

		why, chain, causes := s.why(billing)
		assert.ElementsMatch(t, []string{"billing waiting", ">lost missing", ">orders waiting", ">>order failing"}, chain)
		require.Equal(t, []string{"missing lost", "failed order"}, causes)
		assert.Contains(t, why.Causes[1].Summary, "no schemas for you")

		shared := ask[overview](s, "/overview").Causes
		require.Len(t, shared, 2)
		assert.Equal(t, []int{3, 1}, []int{shared[0].Objects, shared[1].Objects})

		t.Log("the attempt comes when it was announced")
		b.Calls()
		b.Wait(time.Until(why.Causes[1].Next.At) - time.Millisecond)
		assert.Empty(t, b.Calls().Matching("schemas/order"))
		b.Wait(2 * time.Millisecond)
		assert.NotEmpty(t, b.Calls().Matching("schemas/order"))

		b.SetFaults(sandboxctl.Faults{})
		b.Apply(topic("lost", ""))
		b.Wait(3 * time.Minute)
		b.RequireReady(keys...)
		why, chain, causes = s.why(billing)
		assert.Equal(t, []string{"billing ready"}, chain)
		assert.Empty(t, causes)
		assert.WithinRange(t, why.Next.At, time.Now(), time.Now().Add(10*time.Minute))
	})
}

// Sweeps and edits bring passes out of turn, which leave the earlier timers set.
func TestEveryAttemptComesWhenItWasAnnounced(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: "schemas", Status: 403}}})
		order := b.Apply(manifest("pubsub", "PubSubSchema", "order", `type: AVRO, definition: '{"type": "string"}'`))[0]
		b.Wait(time.Minute)

		sweeps := 0
		for round := range 30 {
			if round%3 == 0 {
				b.Annotate(order, "example.com/round", fmt.Sprint(round))
				b.Wait(0)
			}
			why, _, _ := s.why(order)
			next := why.Causes[0].Next
			b.Calls()
			b.Wait(time.Until(next.At) - time.Nanosecond)
			require.Empty(t, b.Calls(), "before %v", next)
			b.Wait(time.Nanosecond)
			if strings.Contains(next.Text, "sweep") {
				sweeps++
				b.Wait(time.Second) // its read keeps a gap from the last one
			}
			require.NotEmpty(t, b.Calls().Matching("schemas/order"), "at %v", next)
		}
		assert.Positive(t, sweeps)
	})
}

func TestACycleIsNamedOnceHoweverItIsEntered(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		folder := func(name, parent string) string {
			return manifest("resourcemanager", "Folder", name, "displayName: "+name+"-folder, folderRef: {name: "+parent+"}")
		}
		keys := b.Apply(folder("a", "c") + folder("b", "c") + folder("c", "b"))
		b.Settle()

		why, chain, causes := s.why(keys[0])
		assert.Equal(t, []string{"a waiting", ">c waiting", ">>b waiting", ">>>c waiting"}, chain)
		require.Equal(t, []string{"cycle b"}, causes)
		assert.Equal(t, "A reference cycle: Folder team/b → Folder team/c → Folder team/b", why.Causes[0].Summary)

		shared := ask[overview](s, "/overview").Causes
		require.Len(t, shared, 1)
		assert.Equal(t, 3, shared[0].Objects)
	})
}

func TestWhyNamesWhatIsAmissWithANamespace(t *testing.T) {
	for cause, edit := range map[string]func(*engine.Tenant){
		"paused shared":           func(tenant *engine.Tenant) { tenant.Paused = true },
		"unmanaged shared":        func(tenant *engine.Tenant) { tenant.Unmanaged = "it has no context" },
		"other-controller orders": func(tenant *engine.Tenant) { tenant.Excluded = map[string]bool{"PubSubTopic": true} },
	} {
		onBed(t, func(b *testbed.Bed, s *site) {
			b.SetTenant("shared", edit)
			b.Apply(topic("orders, namespace: shared", ""))
			billing := b.Apply(subscription("billing", "topicRef: {name: orders, namespace: shared}"))[0]
			b.Settle()
			_, _, causes := s.why(billing)
			assert.Equal(t, []string{cause}, causes)

			whole, list := ask[overview](s, "/overview"), ask[objectList](s, "/objects")
			assert.Equal(t, strings.HasPrefix(cause, "other"), whole.Excluded == 1, cause)
			assert.Equal(t, 2-whole.Excluded, whole.Total, cause)
			assert.Equal(t, whole.Total, list.Total, cause)
		})
	}
}

func TestAPausedObjectIsNotCalledReady(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		b.Converge(topic("orders", ""))
		b.SetTenant(testbed.Namespace, func(tenant *engine.Tenant) { tenant.Paused = true })
		assert.Equal(t, explain.Tally{Total: 1, Paused: 1}, ask[overview](s, "/overview").Tally)
	})
}

func TestWhyNamesASecretAndNeverShowsOne(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		b.Converge(manifest("secretmanager", "SecretManagerSecret", "api", "replication: {automatic: true}"))
		version := func(name, data string) string {
			return manifest("secretmanager", "SecretManagerSecretVersion", name, "secretRef: {name: api}, secretData: "+data)
		}
		key := b.Apply(version("from-secret", "{valueFrom: {secretKeyRef: {name: token, key: value}}}"))[0]
		inline := b.Converge(version("inline", "{value: aHVudGVyMg==}"))[0]

		why, _, causes := s.why(key)
		require.Equal(t, []string{"missing token"}, causes)
		assert.Equal(t, "Secret team/token does not exist.", why.Causes[0].Summary)

		b.PutSecret("token", map[string]string{"other": "hunter2"})
		b.Settle()
		why, _, causes = s.why(key)
		require.Equal(t, []string{"invalid-reference from-secret"}, causes)
		assert.Contains(t, why.Causes[0].Summary, `has no key "value"`)

		for _, path := range []string{objectPath(key), objectPath(inline), "/objects"} {
			assert.NotRegexp(t, "hunter2|aHVudGVyMg", s.html(path)+s.html("/api/v1"+path))
		}
	})
}

func TestWhyFollowsADeletionToWhatHoldsIt(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		network := b.Converge(manifest("compute", "ComputeNetwork", "vpc", "autoCreateSubnetworks: false"))[0]
		subnet := b.Converge(manifest("compute", "ComputeSubnetwork", "apps", "region: europe-west1, ipCidrRange: 10.0.0.0/24, networkRef: {name: vpc}"))[0]

		b.Delete(network)
		b.Settle()
		_, chain, causes := s.why(network)
		assert.Equal(t, []string{"vpc working", ">apps ready"}, chain)
		assert.Equal(t, []string{"in-use apps"}, causes)

		late := b.Apply(manifest("compute", "ComputeFirewall", "ssh", "networkRef: {name: vpc}, allow: [{protocol: tcp}]"))[0]
		b.Settle()
		_, _, causes = s.why(late)
		assert.Equal(t, []string{"being-deleted vpc"}, causes)

		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Method: "DELETE", Path: "subnetworks", Status: 403}}})
		b.Delete(late, subnet)
		b.Wait(5 * time.Minute)
		_, chain, causes = s.why(network)
		assert.Equal(t, []string{"vpc working", ">apps failing"}, chain)
		assert.Equal(t, []string{"failed apps"}, causes)
	})
}

func TestWhyTellsAnOperationFromAConflict(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		b.Converge(topic("first", "resourceID: orders"))
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Hour})
		rival := b.Apply(topic("second", "resourceID: orders, messageRetentionDuration: 900s"))[0]
		slow := b.Apply(manifest("compute", "ComputeNetwork", "vpc", ""))[0]
		b.Wait(time.Minute)

		why, _, causes := s.why(rival)
		require.Equal(t, []string{"conflict second"}, causes)
		assert.Contains(t, why.Causes[0].Summary, "PubSubTopic team/first")

		why, _, causes = s.why(slow)
		require.Equal(t, []string{"in-progress vpc"}, causes)
		assert.Regexp(t, `operation has ended (now|in \d+s)\.$`, why.Causes[0].Next.Sentence(time.Now()))
	})
}

func TestWhyNamesAForeignFinalizer(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		key := engine.Key{Kind: "PubSubTopic", Namespace: testbed.Namespace, Name: "orders"}
		b.Put(&engine.Object{Key: key, Finalizers: []string{"example.com/backup"}})
		b.Settle()
		b.Delete(key)
		b.Settle()
		why, _, causes := s.why(key)
		require.Equal(t, []string{"finalizer orders"}, causes)
		assert.Contains(t, why.Causes[0].Summary, "example.com/backup")
	})
}

func TestALongChainIsCutAndSaysSo(t *testing.T) {
	onBed(t, func(b *testbed.Bed, s *site) {
		var folders strings.Builder
		for i := range 120 {
			folders.WriteString(manifest("resourcemanager", "Folder", fmt.Sprintf("f%03d", i), fmt.Sprintf("displayName: folder, folderRef: {name: f%03d}", i+1)))
		}
		first := b.Apply(folders.String())[0]
		b.Settle()
		why, chain, causes := s.why(first)
		assert.Len(t, chain, 100)
		assert.True(t, why.Truncated)
		assert.Equal(t, []string{"missing f120"}, causes)
	})
}
