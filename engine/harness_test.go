package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	topics        = "pubsub.googleapis.com/v1/projects/test-project/topics/"
	subscriptions = "pubsub.googleapis.com/v1/projects/test-project/subscriptions/"
	firewalls     = "compute.googleapis.com/compute/v1/projects/test-project/global/firewalls/"
	networks      = "compute.googleapis.com/compute/v1/projects/test-project/global/networks/"
	project       = "cloudresourcemanager.googleapis.com/v1/projects/test-project"

	mode           = "holdfast.dev/mode"
	deletionPolicy = "cnrm.cloud.google.com/deletion-policy"
	interval       = "cnrm.cloud.google.com/reconcile-interval-in-seconds"
)

type bed struct{ *testbed.Bed }

func run(t *testing.T, test func(t *testing.T, b bed)) {
	t.Parallel()
	testbed.Run(t, func(b *testbed.Bed) { test(b.T, bed{b}) })
}

// object is a manifest with a spec in YAML's flow style, and annotations in pairs.
func object(kind, name, spec string, annotations ...string) string {
	namespace, local, qualified := strings.Cut(name, "/")
	if !qualified {
		namespace, local = testbed.Namespace, name
	}
	var parsed engine.JSON
	if err := yaml.Unmarshal([]byte("{"+spec+"}"), &parsed); err != nil {
		panic(err)
	}
	pairs := map[string]string{}
	for i := 0; i < len(annotations); i += 2 {
		pairs[annotations[i]] = annotations[i+1]
	}
	return testbed.Stream(engine.JSON{"kind": kind, "spec": parsed, "metadata": engine.JSON{"name": local, "namespace": namespace, "annotations": pairs}})
}

func topic(name, retention string, annotations ...string) string {
	return object("PubSubTopic", name, "resourceID: orders, messageRetentionDuration: "+retention, annotations...)
}

func member(name, role, who string) string {
	return object("IAMPolicyMember", name, fmt.Sprintf("resourceRef: {kind: Project, external: test-project}, role: %s, member: %q", role, who))
}

func networkAndFirewall(firewallSpec string, annotations ...string) string {
	return object("ComputeNetwork", "net", "autoCreateSubnetworks: false") +
		object("ComputeFirewall", "web", "networkRef: {name: net}, allow: [{protocol: tcp}], "+firewallSpec, annotations...)
}

func many(n int, manifest func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(manifest(i))
	}
	return all.String()
}

func (b bed) one(manifest string) engine.Key {
	b.T.Helper()
	keys := b.Apply(manifest)
	b.Settle()
	return keys[len(keys)-1]
}

func (b bed) live(address, field string) string {
	b.T.Helper()
	return fmt.Sprint(driver.Get(b.Do("GET "+address, nil), field))
}

func (b bed) setRetention(name, retention string) {
	b.Do("PATCH "+topics+name, engine.JSON{"topic": engine.JSON{"messageRetentionDuration": retention}, "updateMask": "messageRetentionDuration"})
}

func (b bed) granted(role, who string) bool {
	policy, err := b.Cloud.Policy(b.T.Context(), project)
	require.NoError(b.T, err)
	return policy.Has(role, who)
}

func (b bed) remove(keys ...engine.Key) {
	b.T.Helper()
	b.Delete(keys...)
	b.Settle()
	for _, key := range keys {
		if obj, exists := b.Get(key); exists {
			b.T.Fatalf("%s is still there: %+v", key, obj.Condition)
		}
	}
}

func (b bed) fail(rules ...sandboxctl.Rule) { b.SetFaults(sandboxctl.Faults{Rules: rules}) }

func verbs(calls sandboxctl.Calls) (lines []string) {
	for _, call := range calls {
		lines = append(lines, fmt.Sprint(call.Method, " ", call.Status))
	}
	return lines
}
