package monitoring_test

import (
	"fmt"
	"path"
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
	host    = "monitoring.googleapis.com"
	project = host + "/v3/projects/" + testbed.Project
)

// serverNamed is a kind whose id the server picks. twin is a create that makes
// what an object named "shop" with this spec would.
type serverNamed struct{ kind, collection, spec, twin string }

var (
	policies = serverNamed{
		"MonitoringAlertPolicy", "alertPolicies",
		`displayName: Down, combiner: OR, conditions: [{displayName: Down, conditionPrometheusQueryLanguage: {query: absent(up)}}]`,
		`{"displayName": "Down", "combiner": "OR", "userLabels": {"managed-by-cnrm": "true"},
		  "conditions": [{"displayName": "Down", "conditionPrometheusQueryLanguage": {"query": "absent(up)"}}]}`,
	}
	channels = serverNamed{
		"MonitoringNotificationChannel", "notificationChannels",
		`type: email, labels: {email_address: a@example.com}`,
		`{"displayName": "shop", "type": "email", "labels": {"email_address": "a@example.com"}, "userLabels": {"managed-by-cnrm": "true"}}`,
	}
	checks = serverNamed{
		"MonitoringUptimeCheckConfig", "uptimeCheckConfigs",
		`displayName: Up, timeout: 5s, tcpCheck: {port: 22}, monitoredResource: {type: uptime_url, filterLabels: {host: example.com}}`,
		`{"displayName": "Up", "timeout": "5s", "tcpCheck": {"port": 22}, "monitoredResource": {"type": "uptime_url", "labels": {"host": "example.com"}}}`,
	}
)

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: monitoring.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func (k serverNamed) manifest(name string) string { return manifest(k.kind, name, k.spec) }

func (k serverNamed) createTwin(b *testbed.Bed) string {
	return driver.Text(b.Do("POST "+project+"/"+k.collection, k.twin), "name")
}

func (k serverNamed) names(b *testbed.Bed) (names []string) {
	for _, item := range driver.Items(b.Do("GET "+project+"/"+k.collection, nil), k.collection) {
		names = append(names, driver.Text(item, "name"))
	}
	return names
}

// crashInCreate stops the controller once the cloud has made the resource, before it answers.
func (k serverNamed) crashInCreate(b *testbed.Bed) engine.Key {
	before := len(k.names(b))
	b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Method: "POST", Host: host, Times: 1, Stage: sandboxctl.After, Delay: 20 * time.Second}}})
	key := b.Apply(k.manifest("shop"))[0]
	b.Wait(time.Second)
	b.Stop()
	b.Wait(time.Minute)
	require.Len(b.T, k.names(b), before+1)
	require.Empty(b.T, b.Object(key).Identity())
	return key
}

func nameOf(b *testbed.Bed, key engine.Key) string {
	return strings.TrimPrefix(string(b.Object(key).Identity()), "//"+host+"/")
}

func forEachServerNamed(t *testing.T, test func(b *testbed.Bed, k serverNamed)) {
	for _, k := range []serverNamed{policies, channels, checks} {
		t.Run(k.kind, func(t *testing.T) { testbed.Run(t, func(b *testbed.Bed) { test(b, k) }) })
	}
}

func TestALostAnswerMakesNoDuplicate(t *testing.T) {
	for title, rule := range map[string]sandboxctl.Rule{"dropped": {Drop: true}, "unavailable": {Status: 503}} {
		rule.Method, rule.Host, rule.Times, rule.Stage = "POST", host, 1, sandboxctl.After
		t.Run(title, func(t *testing.T) {
			forEachServerNamed(t, func(b *testbed.Bed, k serverNamed) {
				b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{rule}})
				key := b.Converge(k.manifest("shop"))[0]
				assert.Equal(b.T, []string{nameOf(b, key)}, k.names(b))
			})
		})
	}
}

func TestACrashMakesNoDuplicateAndSparesAnOlderLookalike(t *testing.T) {
	forEachServerNamed(t, func(b *testbed.Bed, k serverNamed) {
		older := k.createTwin(b)
		key := k.crashInCreate(b)
		b.LoseLedger()
		b.RequireReady(key)
		assert.ElementsMatch(b.T, []string{older, nameOf(b, key)}, k.names(b))
		assert.Equal(b.T, path.Base(nameOf(b, key)), b.Object(key).Spec["resourceID"])
	})
}

func TestAnObjectDeletedAfterACrashTakesItsResourceAlong(t *testing.T) {
	forEachServerNamed(t, func(b *testbed.Bed, k serverNamed) {
		older := k.createTwin(b)
		b.Delete(k.crashInCreate(b))
		b.LoseLedger()
		assert.Empty(b.T, b.Keys())
		assert.Equal(b.T, []string{older}, k.names(b))
	})
}

func TestAnAmbiguousCreateIsReportedUntilTheSpecSettlesIt(t *testing.T) {
	forEachServerNamed(t, func(b *testbed.Bed, k serverNamed) {
		key := k.crashInCreate(b)
		ours, other := k.names(b)[0], k.createTwin(b)
		b.Calls()
		b.Restart()
		b.RequireReason(key, engine.UpdateFailed, ours)
		b.RequireReason(key, engine.UpdateFailed, other)

		b.Converge(manifest(k.kind, "shop", k.spec+`, resourceID: "`+path.Base(ours)+`"`))
		assert.Equal(b.T, ours, nameOf(b, key))
		assert.Empty(b.T, b.Calls().Writes())
	})
}

func TestTakeoverFindsTheResourceInStatusName(t *testing.T) {
	for _, k := range []serverNamed{policies, channels} {
		testbed.Run(t, func(b *testbed.Bed) {
			k.createTwin(b)
			name := k.createTwin(b)
			b.Stop()
			key := b.Apply(k.manifest("shop"))[0]
			_, err := b.Report(b.T.Context(), b.Object(key), engine.Condition{Reason: engine.UpToDate, Generation: 1}, engine.JSON{"name": name})
			require.NoError(b.T, err)
			b.Restart()
			b.RequireReady(key)
			assert.Equal(b.T, name, nameOf(b, key))
			assert.Empty(b.T, b.Calls().Writes())
		})
	}
}

func TestWritesInOneProjectTakeTurns(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const slow = 2 * time.Second
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Host: host, Access: sandboxctl.Write, Delay: slow}}})
		var all string
		for _, name := range []string{"one", "two"} {
			all += policies.manifest(name) + channels.manifest(name) + checks.manifest(name)
		}
		keys := b.Converge(all)
		b.Delete(keys...)
		b.Settle()

		writes := b.Calls().Writes()
		require.Len(b.T, writes, 2*len(keys), "each has a resource of its own")
		for i, write := range writes[1:] {
			assert.GreaterOrEqual(b.T, write.Time.Sub(writes[i].Time), slow, "%s overlaps %s", write, writes[i])
		}
	})
}
