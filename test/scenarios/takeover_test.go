package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// leaveAsConfigConnector gives an applied object what that controller adds to
// it. copied are the spec fields that it has filled in from the cloud.
func (w *world) leaveAsConfigConnector(object, stateIntoSpec string, copied JSON, status string) {
	obj := w.get(object)
	obj.SetFinalizers([]string{"cnrm.cloud.google.com/finalizer", "cnrm.cloud.google.com/deletion-defender"})
	obj.SetAnnotations(map[string]string{
		"cnrm.cloud.google.com/project-id":                            w.namespace,
		"cnrm.cloud.google.com/state-into-spec":                       stateIntoSpec,
		"cnrm.cloud.google.com/management-conflict-prevention-policy": "none",
	})
	for field, value := range copied {
		require.NoError(w.t, unstructured.SetNestedField(obj.Object, value, "spec", field))
	}
	resource, _ := w.at(object)
	obj, err := resource.Update(w.t.Context(), obj, metav1.UpdateOptions{FieldManager: "cnrm-controller-manager"})
	require.NoError(w.t, err)
	w.setStatus(object, `{`+status+` observedGeneration: `+driver.Text(obj.Object, "metadata.generation")+`, conditions: [
	  {type: Ready, status: "True", reason: UpToDate, message: The resource is up to date, lastTransitionTime: "2024-01-01T00:00:00Z"}]}`)
}

func TestTakeover(t *testing.T) {
	w := newWorld(t)
	const labels = `"labels": {"managed-by-cnrm": "true"}`
	w.do("PUT "+topics+"orders", `{`+labels+`}`)
	w.do("PUT "+subscriptions+"billing", w.url(`{"topic": "projects/$P/topics/orders", "ackDeadlineSeconds": 40, "retainAckedMessages": true, `+labels+`}`))
	w.do("POST "+networks[:len(networks)-1], `{"name": "shop", "autoCreateSubnetworks": false}`)
	require.NoError(t, w.cloud.AddMember(t.Context(), w.url(project), "roles/viewer", "user:ada@example.com"))

	manifests := []string{
		`{kind: PubSubTopic, metadata: {name: orders}}`,
		`{kind: PubSubSubscription, metadata: {name: billing}, spec: {topicRef: {name: orders}, retainAckedMessages: true}}`,
		shop[7], shop[1],
	}
	objects := w.apply(manifests...)
	w.leaveAsConfigConnector(objects[0], "absent", JSON{"resourceID": "orders"}, "")
	// The deadline has moved on since it was copied in, and is nobody's intent.
	w.leaveAsConfigConnector(objects[1], "merge", JSON{"resourceID": "billing", "ackDeadlineSeconds": int64(10)}, "")
	w.leaveAsConfigConnector(objects[2], "absent", JSON{"resourceID": "shop"}, `selfLink: "https://www.googleapis.com/compute/v1/projects/$P/global/networks/shop",`)
	w.leaveAsConfigConnector(objects[3], "absent", nil, "")
	before := map[string]*unstructured.Unstructured{}
	for _, object := range objects {
		before[object] = w.get(object)
	}
	w.delete(objects[2]) // between the two controllers

	w.start()
	w.awaitGone(objects[2])
	w.awaitEvent("PubSubSubscription billing: StateIntoSpecIgnored")
	w.quiesce()
	assert.Equal(t, []string{"DELETE shop"}, w.shortWrites())
	objects = append(objects[:2], objects[3])
	for _, object := range objects {
		after := w.get(object)
		assert.Contains(t, after.GetAnnotations(), "holdfast.dev/identity")
		assert.Equal(t, before[object].Object["status"], after.Object["status"], "it never left Ready")
		assert.Equal(t, before[object].Object["spec"], after.Object["spec"])
		assert.Equal(t, before[object].GetFinalizers(), after.GetFinalizers(), "Config Connector can come back")
		assert.Subset(t, after.GetAnnotations(), before[object].GetAnnotations())
	}

	w.do("PATCH "+subscriptions+"billing", `{"subscription": {"ackDeadlineSeconds": 50}, "updateMask": "ackDeadlineSeconds,retainAckedMessages"}`)
	w.awaitLive(subscriptions+"billing", "retainAckedMessages", "true")
	assert.Equal(t, "50", w.live(subscriptions+"billing", "ackDeadlineSeconds"))

	w.delete(objects...)
	w.awaitGone(objects...)
	assert.Equal(t, absent, w.live(topics+"orders", "name"))
	assert.False(t, w.granted(project, "roles/viewer", "user:ada@example.com"))
}

func TestKindsThatAreLeftToAnotherControllerAreNotTouched(t *testing.T) {
	w := newWorld(t)
	w.flags = append(w.flags, "--kinds", "PubSubSubscription")
	w.do("PUT "+topics+"theirs", nil)
	topic := w.apply(`{kind: PubSubTopic, metadata: {name: orders}, spec: {resourceID: theirs}}`)[0]
	w.start()
	subscription := w.apply(shop[2])
	w.await("^False DependencyNotReady", subscription...)
	w.leaveAsConfigConnector(topic, "absent", nil, "")
	version := w.get(topic).GetResourceVersion()

	w.await(ready, subscription...)
	assert.Equal(t, w.url("projects/$P/topics/theirs"), w.live(subscriptions+"billing", "topic"))
	assert.Equal(t, version, w.get(topic).GetResourceVersion())
	assert.Empty(t, w.calls().Matching("/topics/"))
}

func TestMigrateCheck(t *testing.T) {
	t.Parallel()
	w := worldIn(t, ownCluster(t, false, "PubSubTopic", "PubSubSubscription"))
	require.NoError(t, w.kubernetes.InstallCRDs([]byte(foreignCRD)))
	w.apply(`{kind: PubSubTopic, metadata: {name: fine, annotations: {cnrm.cloud.google.com/project-id: $P}}}`)
	said, status := w.holdfast("", "migrate", "check")
	assert.Zero(t, status, said)

	objects := w.apply(
		`{kind: PubSubTopic, metadata: {name: defaulted}}`,
		`{kind: BigQueryConnectionConnection, metadata: {name: spark}}`,
		`{kind: PubSubSubscription, metadata: {name: odd, annotations: {cnrm.cloud.google.com/on-delete: drain, cnrm.cloud.google.com/unmanaged: spec.nothing}},
		  spec: {topicRef: {name: fine}, cloudStorageConfig: {bucketRef: {external: b}, state: ACTIVE}}}`,
		`{kind: ConfigConnector, metadata: {name: configconnector.core.cnrm.cloud.google.com}, spec: {experiments: {multiClusterLease: {leaseName: l, namespace: "n", clusterCandidateIdentity: c}}}}`)
	w.leaveAsConfigConnector(objects[0], "merge", nil, "")
	before := w.versions(objects...)

	said, status = w.holdfast("", "migrate", "check")
	assert.Equal(t, 1, status)
	for _, finding := range []string{
		`blocks +BigQueryConnectionConnection \S+/spark +holdfast does not reconcile this kind`,
		`blocks +PubSubSubscription \S+/odd +.*has no field spec.nothing`,
		`blocks +ConfigConnector .*multiClusterLease`,
		`differs +PubSubSubscription \S+/odd +spec.cloudStorageConfig.state has no effect`,
		`differs +PubSubSubscription \S+/odd +annotation cnrm.cloud.google.com/on-delete has no effect`,
		`differs +PubSubTopic \S+/defaulted +cnrm.cloud.google.com/state-into-spec`,
		`not in Git +PubSubTopic \S+/defaulted +annotation cnrm.cloud.google.com/project-id came from Config Connector's webhook`,
	} {
		assert.Regexp(t, finding, said)
	}
	assert.NotContains(t, said, "/fine")
	assert.Equal(t, before, w.versions(objects...))
	assert.Empty(t, w.calls())

	patch, _ := w.holdfast("", "migrate", "check", "-o", "patches")
	w.apply(patch)
	said, _ = w.holdfast("", "migrate", "check")
	assert.Contains(t, said, "0 are not in Git")
}
