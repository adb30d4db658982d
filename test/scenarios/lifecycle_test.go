package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// shop has an object of each core kind, dependents first.
var shop = []string{
	`{kind: IAMPolicyMember, metadata: {name: subscribes}, spec: {role: roles/pubsub.subscriber, resourceRef: {kind: PubSubSubscription, name: billing}, memberFrom: {serviceAccountRef: {name: worker}}}}`,
	`{kind: IAMPolicyMember, metadata: {name: views}, spec: {role: roles/viewer, resourceRef: {kind: Project, external: projects/$P}, member: "user:ada@example.com"}}`,
	`{kind: PubSubSubscription, metadata: {name: billing}, spec: {topicRef: {name: orders}, ackDeadlineSeconds: 30}}`,
	`{kind: PubSubTopic, metadata: {name: orders, labels: {tier: gold}}, spec: {schemaSettings: {schemaRef: {name: order}, encoding: JSON}}}`,
	`{kind: PubSubSchema, metadata: {name: order}, spec: {projectRef: {external: $P}, type: AVRO, definition: '{"type": "record", "name": "Order", "fields": []}'}}`,
	`{kind: ComputeFirewall, metadata: {name: ssh}, spec: {networkRef: {name: shop}, sourceRanges: [10.0.0.0/8], allow: [{protocol: tcp, ports: ["22"]}]}}`,
	`{kind: ComputeSubnetwork, metadata: {name: nodes}, spec: {networkRef: {name: shop}, region: us-east1, ipCidrRange: 10.0.0.0/24}}`,
	`{kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}`,
	`{kind: IAMServiceAccount, metadata: {name: worker}, spec: {displayName: Worker}}`,
	`{kind: StorageBucket, metadata: {name: receipts-$P, annotations: {cnrm.cloud.google.com/deletion-policy: abandon}}, spec: {location: EU}}`,
}

func TestLifecycle(t *testing.T) {
	w := newWorld(t)
	w.start()
	objects := w.converge(shop...)
	assert.ElementsMatch(t, []string{
		"POST billing:setIamPolicy", "POST $P:setIamPolicy", "PUT billing", "PUT orders", "POST schemas",
		"POST firewalls", "POST subnetworks", "POST networks", "POST serviceAccounts", "POST b",
	}, w.shortWrites())
	assert.Equal(t, w.url("https://www.googleapis.com/compute/v1/projects/$P/global/networks/shop"), driver.Text(w.get("ComputeNetwork shop").Object, "status.selfLink"))
	assert.Regexp(t, `pubsubtopic\S*/orders +\S+ +True +UpToDate`, w.kubectl("get", "gcp", "-n", w.namespace))
	assert.Contains(t, w.kubectl("get", "gcppubsubtopics", "-n", w.namespace), "STATUS AGE")

	t.Log("applying the same again conflicts with nothing and changes nothing")
	w.awaitEvent("IAMPolicyMember subscribes: UpToDate")
	w.quiesce()
	before := w.versions(objects...)
	w.apply(shop...)
	w.quiesce()
	assert.Equal(t, before, w.versions(objects...))
	assert.Empty(t, w.writes())
	for _, object := range objects {
		assert.EqualValues(t, 1, w.get(object).GetGeneration())
	}

	t.Log("a restart writes and reads nothing")
	w.stop()
	w.start()
	w.quiesce()
	assert.Empty(t, w.calls())
	assert.Equal(t, before, w.versions(objects...))

	t.Log("without its ledger it only reads")
	w.stop()
	require.NoError(t, os.Remove(w.ledger))
	w.start()
	w.converge(`{kind: PubSubSubscription, metadata: {name: billing}, spec: {topicRef: {name: orders}, ackDeadlineSeconds: 45}}`)
	w.quiesce()
	assert.Equal(t, []string{"PATCH billing"}, w.shortWrites())
	assert.Equal(t, "45", w.live(subscriptions+"billing", "ackDeadlineSeconds"))

	t.Log("deletion works in any order")
	w.delete(objects[7], objects[4], objects[8], objects[3])
	w.delete(objects[0], objects[1], objects[2], objects[5], objects[6], objects[9])
	w.awaitGone(objects...)
	assert.Equal(t, absent, w.live(networks+"shop", "name"))
	assert.Equal(t, absent, w.live(topics+"orders", "name"))
	assert.False(t, w.granted(project, "roles/viewer", "user:ada@example.com"))
	assert.Equal(t, "EU", w.live("storage.googleapis.com/storage/v1/b/receipts-$P", "location"), "it was abandoned")
	assert.NotContains(t, w.events(), "Failed")
}

// shortWrites lists the writes that succeeded as "METHOD last-segment", and fails on any other.
func (w *world) shortWrites() (lines []string) {
	w.t.Helper()
	for _, write := range w.writes() {
		parts := regexp.MustCompile(`^(\w+) .*/(\S+) 20\d$`).FindStringSubmatch(write)
		require.NotNil(w.t, parts, write)
		lines = append(lines, parts[1]+" "+regexp.MustCompile("^"+w.namespace).ReplaceAllLiteralString(parts[2], "$P"))
	}
	return lines
}

func TestImmutableFieldsAreRefusedTwice(t *testing.T) {
	w := newWorld(t)
	w.start()
	network := w.converge(`{kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}`)[0]
	w.calls()
	_, err := w.tryApply(`{kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: true}}`)
	assert.ErrorContains(t, err, "cannot make changes to immutable field(s): spec.autoCreateSubnetworks")

	// A CEL rule cannot see a field that was not there before.
	w.apply(`{kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false, mtu: 1500}}`)
	w.await(`^False UpdateFailed: Update call failed: cannot make changes to immutable field\(s\): spec.mtu`, network)
	w.apply(`{kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false, resourceID: other}}`)
	w.await(`^False UpdateFailed: .*immutable field\(s\): identity`, network)
	assert.Empty(t, w.writes())
}

func TestAnObjectCanBeReplacedWithItsOwnManifest(t *testing.T) {
	w := newWorld(t)
	w.start()
	const manifest = `{apiVersion: compute.cnrm.cloud.google.com/v1beta1, kind: ComputeNetwork, metadata: {name: shop}, spec: {autoCreateSubnetworks: false}}`
	network := w.converge(manifest)[0]
	assert.Equal(t, JSON{"autoCreateSubnetworks": false}, w.get(network).Object["spec"], "no default is written into the spec")
	w.calls()

	file := filepath.Join(t.TempDir(), "network.yaml")
	require.NoError(t, os.WriteFile(file, []byte("---\n"+manifest), 0o600))
	w.kubectl("replace", "-n", w.namespace, "-f", file) // which drops the finalizer and the identity
	eventually(t, func(c *assert.CollectT) { assert.NotEmpty(c, w.get(network).GetFinalizers()) })
	assert.Contains(t, w.get(network).GetAnnotations(), "holdfast.dev/identity")
	assert.Empty(t, w.writes())
}

func TestAMemberCanBeEdited(t *testing.T) {
	w := newWorld(t)
	w.start()
	const member = `{kind: IAMPolicyMember, metadata: {name: ada}, spec: {resourceRef: {kind: Project, name: "", apiVersion: ""}, member: "user:ada@example.com", role: %s}}`
	w.converge(fmt.Sprintf(member, "roles/viewer"))
	w.calls()
	w.converge(fmt.Sprintf(member, "roles/browser"))
	assert.Equal(t, []string{"POST $P:setIamPolicy"}, w.shortWrites())
	assert.False(t, w.granted(project, "roles/viewer", "user:ada@example.com"))
	assert.True(t, w.granted(project, "roles/browser", "user:ada@example.com"))
}

func TestTwoHundredMembersTakeFewWrites(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.cloud.SetFaults(t.Context(), sandboxctl.Faults{Latency: 50 * time.Millisecond}))
	var members []string
	for i := range 200 {
		members = append(members, w.apply(fmt.Sprintf(`{kind: IAMPolicyMember, metadata: {name: m%d}, spec: {resourceRef: {kind: Project, external: $P}, role: roles/viewer, member: "user:u%[1]d@example.com"}}`, i))...)
	}
	w.start()
	w.await(ready, members...)
	writes := w.shortWrites()
	t.Log("policy writes:", len(writes))
	assert.LessOrEqual(t, len(writes), 10)
	policy, err := w.cloud.Policy(t.Context(), w.url(project))
	require.NoError(t, err)
	assert.Len(t, policy.Bindings[0].Members, 200)
}

func TestOutputsReachWorkloads(t *testing.T) {
	w := newWorld(t)
	w.start()
	const account = `{kind: IAMServiceAccount, metadata: {name: %s, annotations: {holdfast.dev/output-to: ConfigMap/%s, holdfast.dev/output-fields: EMAIL=status.email}}}`
	w.converge(fmt.Sprintf(account, "worker", "account"))
	output := w.get("ConfigMap account")
	assert.Equal(t, JSON{"EMAIL": w.url("worker@$P.iam.gserviceaccount.com")}, output.Object["data"])
	assert.Equal(t, "worker", output.GetOwnerReferences()[0].Name)

	w.apply(`{kind: ConfigMap, metadata: {name: taken}, data: {EMAIL: mine}}`)
	w.await("^False UpdateFailed: .*taken", w.apply(fmt.Sprintf(account, "intruder", "taken"))...)
	assert.Equal(t, JSON{"EMAIL": "mine"}, w.get("ConfigMap taken").Object["data"])
}

func TestCRDsComeAndGo(t *testing.T) {
	t.Parallel()
	w := worldIn(t, ownCluster(t, false, "PubSubTopic"))
	w.start()
	manifests := []string{`{kind: PubSubTopic, metadata: {name: orders}}`, shop[2]}
	w.converge(manifests[0])
	install := func() {
		definitions, err := crds("PubSubTopic", "PubSubSubscription")
		require.NoError(t, err)
		require.NoError(t, w.kubernetes.InstallCRDs(definitions))
	}
	install()
	w.converge(manifests[1])
	w.calls()

	w.kubectl("delete", "crd", "pubsubtopics.pubsub.cnrm.cloud.google.com", "pubsubsubscriptions.pubsub.cnrm.cloud.google.com")
	install()
	w.converge(manifests...)
	assert.Empty(t, w.writes(), "nothing is deleted, and nothing made twice")

	t.Log("a kind that another controller reconciles is read from its status")
	require.NoError(t, w.kubernetes.InstallCRDs([]byte(foreignCRD)))
	key := w.apply(`{kind: BigQueryConnectionConnection, metadata: {name: spark}}`)[0]
	definitions, err := crds("IAMPolicyMember")
	require.NoError(t, err)
	require.NoError(t, w.kubernetes.InstallCRDs(definitions))
	member := w.apply(`{kind: IAMPolicyMember, metadata: {name: spark}, spec: {resourceRef: {kind: Project, external: $P}, role: roles/viewer, memberFrom: {bigQueryConnectionConnectionRef: {name: spark, type: spark}}}}`)
	w.await("^False DependencyNotReady", member...)
	w.setStatus(key, `{conditions: [{type: Ready, status: "True", reason: UpToDate}], observedState: {spark: {serviceAccountID: s@gcp-sa-bigquery-consp.iam.gserviceaccount.com}}}`)
	w.await(ready, member...)
	assert.True(t, w.granted(project, "roles/viewer", "serviceAccount:s@gcp-sa-bigquery-consp.iam.gserviceaccount.com"))
	assert.Empty(t, w.get(key).GetFinalizers())
}

const foreignCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: bigqueryconnectionconnections.bigqueryconnection.cnrm.cloud.google.com}
spec:
  group: bigqueryconnection.cnrm.cloud.google.com
  scope: Namespaced
  names: {kind: BigQueryConnectionConnection, plural: bigqueryconnectionconnections}
  versions:
    - {name: v1beta1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
