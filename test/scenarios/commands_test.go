package scenarios

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func TestWhatKeepsTheControllerFromStartingIsExplained(t *testing.T) {
	w := newWorld(t)
	refused := func(text string, without string, with ...string) {
		t.Helper()
		cmd := w.command("run", "--state", w.ledger, "--namespaces", w.namespace)
		cmd.Env = append(slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, without+"=") }), with...)
		said, status := finish(t, cmd)
		assert.Equal(t, 1, status)
		assert.Contains(t, said, text)
	}
	refused("pass --kubeconfig, set KUBECONFIG", "KUBECONFIG")

	// A port of our own on which nothing listens any more.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	closed := listener.Addr().String()
	require.NoError(t, listener.Close())
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(kubeconfig, []byte(`{apiVersion: v1, kind: Config, current-context: c,
  clusters: [{name: c, cluster: {server: "https://`+closed+`"}}], contexts: [{name: c, context: {cluster: c}}]}`), 0o600))
	refused("kubeconfig", "KUBECONFIG", "KUBECONFIG="+kubeconfig)

	refused("GOOGLE_APPLICATION_CREDENTIALS", "HOLDFAST_GCP_ENDPOINT", "GOOGLE_APPLICATION_CREDENTIALS="+filepath.Join(t.TempDir(), "missing.json"))
	refused("projects/PROJECT/subscriptions/NAME", "HOLDFAST_SUBSCRIPTION", "HOLDFAST_SUBSCRIPTION=holdfast")

	w.start()
	refused("another process", "nothing")
}

const fromFiles = `
apiVersion: v1
kind: Namespace
metadata: {name: shop, annotations: {cnrm.cloud.google.com/project-id: from-namespace}}
---
apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubSubscription
metadata: {name: billing}
spec: {topicRef: {name: orders, namespace: shop}}
---
apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubTopic
metadata: {name: orders, namespace: shop}
`

func TestApplyRunsTheEngineOverFiles(t *testing.T) {
	t.Parallel()
	w := cloudOnly(t)
	apply := func(manifests string, flags ...string) (string, int) {
		return w.holdfast(manifests, append([]string{"apply", "-f", "-", "--project", "from-flag"}, flags...)...)
	}
	said, status := apply(fromFiles)
	require.Zero(t, status, said)
	assert.Equal(t, "projects/from-namespace/topics/orders", w.live("pubsub.googleapis.com/v1/projects/from-flag/subscriptions/billing", "topic"))
	assert.Len(t, w.writes(), 2)

	said, status = apply(fromFiles, "--state", w.ledger)
	require.Zero(t, status, said)
	w.do("DELETE pubsub.googleapis.com/v1/projects/from-flag/subscriptions/billing", nil)
	said, status = apply(fromFiles, "--state", w.ledger)
	require.Zero(t, status, said)
	assert.Equal(t, []string{"PUT subscriptions/billing 200"}, w.writes(), "a state file does not stand in for a read")

	said, status = apply(strings.Replace(fromFiles, "{name: orders, namespace: shop}}", "{name: nothing}}", 1))
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "PubSubSubscription default/billing: DependencyNotFound: reference PubSubTopic default/nothing is not found")

	said, status = apply(fromFiles + "spec: {messageRetentionDuration: soon}\n")
	assert.Equal(t, 1, status)
	assert.Regexp(t, "2 of 2 objects are not Ready:\n.*DependencyNotReady.*\n.*UpdateFailed.*soon", said)

	require.NoError(t, w.cloud.SetFaults(t.Context(), sandboxctl.Faults{Rules: []sandboxctl.Rule{{Status: 503}}}))
	said, status = apply(fromFiles, "--timeout", "2s")
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "not Ready at the timeout")
}

func TestCRDsAndVersion(t *testing.T) {
	t.Parallel()
	w := cloudOnly(t)
	said, status := w.holdfast("", "crds", "--kinds", "PubSubTopic,StorageBucket")
	assert.Zero(t, status)
	assert.Equal(t, 2, strings.Count(said, "kind: CustomResourceDefinition"))

	said, status = w.holdfast("", "crds", "--kinds", "SpannerInstance")
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "SpannerInstance")

	said, status = w.holdfast("", "version")
	assert.Zero(t, status)
	assert.Regexp(t, `^holdfast \S+ \(go`, said)
}
