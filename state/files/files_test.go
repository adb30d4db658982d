package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/state/files"
	"github.com/holdfast-gcp/holdfast/state/ledger"
)

const (
	head     = "apiVersion: pubsub.cnrm.cloud.google.com/v1beta1\nkind: PubSubTopic\n"
	identity = "holdfast.dev/identity"
	project  = "cnrm.cloud.google.com/project-id"
)

var kinds = []engine.Kind{
	{Group: "pubsub.cnrm.cloud.google.com", Version: "v1beta1", Name: "PubSubTopic"},
	{Group: "serviceusage.cnrm.cloud.google.com", Version: "v1beta1", Name: "Service"},
}

func topic(name string) string { return head + "metadata: {name: " + name + "}\n" }

func load(text string, options files.Options) (*files.Source, error) {
	options.Kinds = kinds
	return files.Load([]string{"-"}, strings.NewReader(text), options)
}

func mustLoad(t *testing.T, text string, options files.Options) *files.Source {
	t.Helper()
	source, err := load(text, options)
	require.NoError(t, err)
	return source
}

func TestFilesAsPeopleKeepThem(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.yaml": "\ufeff" + strings.ReplaceAll("# note\n---\n---\n"+topic("crlf")+"---\n", "\n", "\r\n"),
		"b/list.json": "{\n\t\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [\n\t\t" +
			`{"apiVersion": "pubsub.cnrm.cloud.google.com/v1beta1", "kind": "PubSubTopic", "metadata": {"name": "listed"}}]}`,
		"b/mixed.yml": "apiVersion: v1\nkind: Service\nmetadata: {name: Web, odd: 1}\n---\n" +
			"apiVersion: core.cnrm.cloud.google.com/v1beta1\nkind: ConfigConnector\n---\njust: !Custom values\n---\n" +
			head + "metadata: {name: Fixture, annotations: {config.kubernetes.io/local-config: 'true'}}\n---\n" + topic("mixed"),
		"b/notes.txt":    "{{",
		".hidden/x.yaml": "{{",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	source, err := files.Load([]string{".", "a.yaml", "-"}, strings.NewReader(topic("piped")), files.Options{Kinds: kinds})
	require.NoError(t, err)
	var found []string
	objects := source.Objects()
	for i, obj := range objects {
		found = append(found, obj.Namespace+"/"+obj.Name+" "+source.Origin(obj.Key))
		assert.True(t, i == 0 || obj.Created.After(objects[i-1].Created) && obj.UID != objects[i-1].UID)
	}
	assert.Equal(t, []string{
		"default/crlf a.yaml:4", "default/listed b/list.json:3", "default/mixed b/mixed.yml:14", "default/piped <stdin>:1",
	}, found)

	_, err = files.Load([]string{"missing.yaml"}, nil, files.Options{})
	assert.EqualError(t, err, "missing.yaml: no such file or directory")
}

func TestValues(t *testing.T) {
	obj := mustLoad(t, head+`metadata:
  name: a
  uid: from-a-cluster
  generation: 7
  finalizers: [cnrm.cloud.google.com/finalizer]
  labels:
  annotations:
    holdfast.dev/identity: pinned
    holdfast.dev/grants: "[]"
    kubectl.kubernetes.io/last-applied-configuration: "{}"
    since: 2024-01-02
spec:
  clock: 20:55
  date: 2024-01-02T03:04:05Z
  numbers: [9007199254740993, 2.0, 0.5, null]
  flag: True
  nothing:
  empty: []
  base: &base {a: 1, b: 2, c: 3}
  merged: {<<: *base, b: 0, c: null}
status: {conditions: [{type: Ready, status: "True", reason: UpToDate}]}
`, files.Options{}).Objects()[0]
	assert.Equal(t, engine.JSON{
		"clock": "20:55", "date": "2024-01-02T03:04:05Z", "flag": true, "empty": []any{},
		"numbers": []any{int64(9007199254740993), int64(2), 0.5},
		"base":    engine.JSON{"a": int64(1), "b": int64(2), "c": int64(3)},
		"merged":  engine.JSON{"a": int64(1), "b": int64(0)},
	}, obj.Spec)
	assert.Equal(t, map[string]string{identity: "pinned", "since": "2024-01-02"}, obj.Annotations)
	assert.EqualValues(t, 1, obj.Generation)
	assert.False(t, obj.Ready() || obj.Finalized())
}

func TestFaults(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for want, text := range map[string]string{
		":2: PubSubTopik default/a: kind PubSubTopik of pubsub.cnrm.cloud.google.com is not supported": strings.Replace(topic("a"), "Topic", "Topik", 1),

		"v1alpha1 is not served: use pubsub.cnrm.cloud.google.com/v1beta1": strings.Replace(topic("a"), "beta", "alpha", 1),
		":6: PubSubTopic default/a: duplicate key spec.x, first on line 5": topic("a") + "spec:\n  x: 1\n  x: 2\n",
		":5: PubSubTopic default/a: duplicate object, first at <stdin>:1":  topic("a") + "---\n" + topic("a"),

		":3: ConfigMap: duplicate key apiVersion":    "apiVersion: v1\nkind: ConfigMap\n" + topic("a"),
		"metadata.labels.n must be a string":         topic("a, labels: {n: 1}"),
		"metadata.annotations.b must be a string":    topic("a, annotations: {b: true}"),
		"metadata.labels must be a mapping":          topic("a, labels: text"),
		"x.io/policy: indent it under annotations":   topic("a, x.io/policy: abandon"),
		"unknown top-level key sepc":                 topic("a") + "sepc: {}\n",
		"spec must be a mapping":                     topic("a") + "spec: []\n",
		"spec.n is not a finite number":              topic("a") + "spec: {n: .inf}\n",
		"spec.n is not a 64-bit integer":             topic("a") + "spec: {n: 18446744073709551615}\n",
		":1: PubSubTopic: metadata.name is missing":  head,
		`name "A_b" is not a legal Kubernetes name`:  topic("A_b"),
		"apiVersion is missing":                      "kind: PubSubTopic\nmetadata: {name: a}\n",
		"kind is missing":                            "apiVersion: pubsub.cnrm.cloud.google.com/v1beta1\nmetadata: {name: a}\n",
		"Secret default/s: data.k is not base64":     "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {k: hunter2!}}",
		":2: not valid YAML or JSON":                 "a: 1\n b: 2\n",
		"aliases expand to more than the limit":      bomb,
		"nesting is deeper than the limit":           strings.Repeat("[", 200) + strings.Repeat("]", 200),
		":1: nesting is deeper than the limit of 10": "&a {self: *a}",
		"larger than the limit of 32 MiB":            strings.Repeat("#", 32<<20+1),
	} {
		t.Run(want, func(t *testing.T) {
			_, err := load(text, files.Options{})
			require.ErrorContains(t, err, want)
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}
}

func TestFaultsComeTogether(t *testing.T) {
	source, err := load(topic("A")+"---\n"+topic("sound")+"---\n"+strings.Replace(topic("b"), "Topic", "Snap", 1), files.Options{})
	var faults files.Faults
	require.ErrorAs(t, err, &faults)
	require.Len(t, faults, 2)
	assert.Equal(t, []bool{false, true}, []bool{faults[0].UnknownKind, faults[1].UnknownKind})
	require.Len(t, source.Objects(), 1)
	assert.Equal(t, "sound", source.Objects()[0].Name)
}

func TestNamespacesAndSecrets(t *testing.T) {
	source := mustLoad(t, `
{apiVersion: v1, kind: Namespace, metadata: {name: own, annotations: {`+project+`: theirs}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: plain, annotations: {a: b}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: b25l, b: b25l}, stringData: {b: two}}
`, files.Options{Project: "flag", Namespace: "team"})
	for namespace, want := range map[string]map[string]string{
		"own": {project: "theirs"}, "plain": {project: "flag", "a": "b"}, "undeclared": {project: "flag"},
	} {
		tenant, ok := source.Tenant(namespace)
		assert.True(t, ok)
		assert.Equal(t, want, tenant.Annotations)
	}
	secret, err := source.Secret(t.Context(), "team", "s")
	require.NoError(t, err)
	assert.Equal(t, map[string][]byte{"a": []byte("one"), "b": []byte("two")}, secret.Data)
	_, err = source.Secret(t.Context(), "own", "s")
	assert.ErrorIs(t, err, engine.ErrGone)
}

func TestAmendmentsAreRemembered(t *testing.T) {
	kept, err := ledger.Open("", nil)
	require.NoError(t, err)
	defer kept.Close()
	options := files.Options{Ledger: kept}
	source := mustLoad(t, topic("a"), options)
	first := source.Objects()[0]
	obj, err := source.Amend(t.Context(), first, engine.Amendment{
		Annotations: map[string]string{"intent": "x", project: "then"}, Finalizers: []string{"f"},
	})
	require.NoError(t, err)
	_, err = source.Amend(t.Context(), first, engine.Amendment{ResourceID: "stale"})
	require.ErrorIs(t, err, engine.ErrChanged)
	obj, err = source.Amend(t.Context(), obj, engine.Amendment{Annotations: map[string]string{"intent": "", identity: "n/1"}, ResourceID: "1"})
	require.NoError(t, err)
	assert.Empty(t, first.Spec, "a snapshot was changed")

	mustLoad(t, topic("other"), options)
	again := mustLoad(t, topic("a"), options).Objects()[0]
	again.Version = obj.Version
	assert.Equal(t, obj, again)
	assert.Equal(t, map[string]string{project: "then", identity: "n/1"}, again.Annotations)

	source = mustLoad(t, topic("a, annotations: {"+project+": now}")+"spec: {resourceID: '2'}", options)
	edited := source.Objects()[0]
	assert.Equal(t, map[string]string{project: "now", identity: "n/1"}, edited.Annotations)
	assert.Equal(t, "2", edited.Spec["resourceID"])

	require.NoError(t, kept.Close())
	_, err = source.Amend(t.Context(), edited, engine.Amendment{ResourceID: "3"})
	require.Error(t, err)
	assert.Same(t, edited, source.Objects()[0], "an amendment that is not on disk must not show")
}

func TestReportsAndOutputs(t *testing.T) {
	var heard []string
	source := mustLoad(t, topic("a"), files.Options{
		OnReport: func(obj *engine.Object) { heard = append(heard, string(obj.Condition.Reason)) },
		OnEvent:  func(_ *engine.Object, event engine.Event) { heard = append(heard, event.Message) },
	})
	require.NoError(t, source.Start(t.Context(), func(key engine.Key) {
		obj, _ := source.Get(key)
		heard = append(heard, fmt.Sprint("ready ", obj.Ready()))
	}))
	obj, err := source.Report(t.Context(), source.Objects()[0], engine.Condition{Reason: engine.UpToDate, Generation: 1}, nil)
	require.NoError(t, err)
	source.Announce(obj, engine.Event{Message: "event"})
	assert.Equal(t, []string{"ready false", "ready true", "UpToDate", "event"}, heard)

	assert.NoError(t, source.Publish(t.Context(), obj, engine.Output{Name: "out"}))
	assert.ErrorContains(t, source.Publish(t.Context(), obj, engine.Output{Secret: true, Name: "key"}), "Secret default/key cannot be kept")
}
