package scenarios

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

const contextName = "configconnectorcontext.core.cnrm.cloud.google.com"

func accountOf(name string) string { return name + "@hub-project.iam.gserviceaccount.com" }

// bind lets a namespace act as a Google account, which it makes if need be.
func (w *world) bind(namespace, account string) {
	const accounts = "iam.googleapis.com/v1/projects/hub-project/serviceAccounts"
	if w.live(accounts+"/"+accountOf(account), "email") == absent {
		w.do("POST "+accounts, JSON{"accountId": account})
	}
	member := "serviceAccount:sandbox.svc.id.goog[cnrm-system/cnrm-controller-manager-" + namespace + "]"
	require.NoError(w.t, w.cloud.AddMember(w.t.Context(), accounts+"/"+accountOf(account), "roles/iam.workloadIdentityUser", member))
}

func (w *world) allow(account, project string) {
	require.NoError(w.t, w.cloud.Grant(w.t.Context(), sandboxctl.Grant{Account: accountOf(account), Project: project, Access: sandboxctl.Write}))
}

func (w *world) context(namespace, account, more string) string {
	w.apply("{kind: Namespace, metadata: {name: " + namespace + "}}")
	return w.apply(fmt.Sprintf("{kind: ConfigConnectorContext, metadata: {name: %s, namespace: %s}, spec: {googleServiceAccount: %s, %s}}", contextName, namespace, accountOf(account), more))[0]
}

// tenant is a namespace with an account of its own, allowed in the project of the same name.
func (w *world) tenant(name, more string) string {
	w.bind(name, name)
	w.allow(name, name)
	return w.context(name, name, more)
}

func topicIn(namespace, name, annotations string) string {
	return fmt.Sprintf("{kind: PubSubTopic, metadata: {name: %s, namespace: %s, annotations: {%s}}}", name, namespace, annotations)
}

// TestANamespacedHub shares one cluster and one controller among its parts.
func TestANamespacedHub(t *testing.T) {
	t.Parallel()
	hub := worldIn(t, ownCluster(t, true, usedKinds...))
	hub.apply("{kind: ConfigConnector, metadata: {name: configconnector.core.cnrm.cloud.google.com}, spec: {mode: namespaced}}")
	hub.start()
	part := func(name string, test func(*testing.T, *world)) {
		t.Run(name, func(t *testing.T) {
			w, c := *hub, *hub.cluster
			w.t, c.t, w.cluster = t, t, &c
			w.calls()
			test(t, &w)
		})
	}

	part("an object waits for its context", func(t *testing.T, w *world) {
		w.apply("{kind: Namespace, metadata: {name: latecomer}}")
		topic := w.apply(topicIn("latecomer", "orders", ""))[0]
		w.await("^False Unmanaged: .*latecomer", topic)
		assert.Empty(t, w.calls())
		context := w.tenant("latecomer", "")
		w.await(ready, topic)
		eventually(t, func(c *assert.CollectT) { assert.Equal(c, true, driver.Get(w.get(context).Object, "status.healthy")) })
	})

	part("a namespace cannot borrow a permission", func(t *testing.T, w *world) {
		w.tenant("strong", "")
		w.tenant("feeble", "")
		const member = `{kind: IAMPolicyMember, metadata: {name: grant, namespace: %s}, spec: {resourceRef: {kind: Project, external: strong}, role: roles/browser, member: "user:%[1]s@example.com"}}`
		const sweptOften = `cnrm.cloud.google.com/project-id: strong, cnrm.cloud.google.com/reconcile-interval-in-seconds: "1"`
		denied := w.apply(fmt.Sprintf(member, "feeble"), topicIn("feeble", "orders", sweptOften))
		allowed := w.converge(fmt.Sprintf(member, "strong"), topicIn("strong", "orders", sweptOften), topicIn("strong", "refunds", sweptOften))
		w.await("^False UpdateFailed: .*403", denied...)
		assert.False(t, w.granted("cloudresourcemanager.googleapis.com/v1/projects/strong", "roles/browser", "user:feeble@example.com"))

		w.delete(denied...)
		w.awaitGone(denied...)
		assert.NotEqual(t, absent, w.live("pubsub.googleapis.com/v1/projects/strong/topics/orders", "name"))
		for _, call := range resourceCalls(w.calls()).Matching("strong") {
			assert.Equal(t, call.Status == 403, call.Account == accountOf("feeble"), call)
			assert.NotEqual(t, sandboxctl.DefaultAccount, call.Account, call)
		}
		w.delete(allowed...)
		w.awaitGone(allowed...)
	})

	part("an account that has not bound the namespace gives no token", func(t *testing.T, w *world) {
		w.tenant("victim", "")
		w.converge(topicIn("victim", "orders", ""))
		w.context("impostor", "victim", "")
		w.await("^False UpdateFailed: .*roles/iam.workloadIdentityUser", w.apply(topicIn("impostor", "loot", "cnrm.cloud.google.com/project-id: victim"))...)
		assert.Empty(t, w.calls().Matching("loot"))
	})

	part("forty namespaces share one account", func(t *testing.T, w *world) {
		var topics []string
		w.allow("shared", "*")
		for i := range 40 {
			namespace := fmt.Sprint("sharer-", i)
			w.bind(namespace, "shared")
			w.context(namespace, "shared", "")
			topics = append(topics, w.apply(topicIn(namespace, "orders", ""))...)
		}
		w.await(ready, topics...)
		assert.Len(t, w.shortWrites(), 40)

		w.quiesce()
		before := w.versions(topics...)
		hub.stop()
		hub.start()
		w.quiesce()
		assert.Equal(t, before, w.versions(topics...))
		assert.Empty(t, w.calls().Matching("sharer-"))
	})

	part("quota is charged as the context says, on every call", func(t *testing.T, w *world) {
		for namespace, c := range map[string]struct{ spec, charged string }{
			"own-quota":    {"requestProjectPolicy: RESOURCE_PROJECT", "own-quota"},
			"billed-quota": {"requestProjectPolicy: BILLING_PROJECT, billingProject: payer", "payer"},
		} {
			w.tenant(namespace, c.spec)
			w.allow(namespace, "payer")
			w.converge(
				`{kind: ComputeNetwork, metadata: {name: shop, namespace: `+namespace+`}, spec: {autoCreateSubnetworks: false}}`,
				`{kind: IAMPolicyMember, metadata: {name: ada, namespace: `+namespace+`}, spec: {resourceRef: {kind: Project}, role: roles/viewer, member: "user:ada@example.com"}}`)
			calls := resourceCalls(w.calls()).Matching(namespace)
			assert.NotEmpty(t, calls.Matching("/operations/"))
			for _, call := range calls {
				assert.Equal(t, c.charged, call.QuotaProject, call)
			}
		}
	})

	part("a pause holds everything, and resuming acts at once", func(t *testing.T, w *world) {
		const topic = "pubsub.googleapis.com/v1/projects/pausing/topics/orders"
		context := w.tenant("pausing", "")
		w.converge(topicIn("pausing", "orders", ""))
		w.context("pausing", "pausing", "actuationMode: Paused")
		eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, "Paused", driver.Text(w.get(context).Object, "status.phase"))
		})
		w.quiesce()
		w.calls()
		w.do("DELETE "+topic, nil)
		w.quiesce()
		assert.Empty(t, w.calls().Matching("pausing"))
		w.context("pausing", "pausing", "")
		w.awaitLive(topic, "labels.managed-by-cnrm", "true")
	})

	part("a namespace is deleted whole, with its context", func(t *testing.T, w *world) {
		if !w.kubernetes.CollectsGarbage() {
			t.Skip("KUBEBUILDER_ASSETS has no kube-controller-manager, which empties a namespace")
		}
		w.tenant("doomed", "")
		w.namespace = "doomed"
		w.converge(shop...)
		w.delete("Namespace doomed")
		w.awaitGone("Namespace doomed")
		assert.Equal(t, absent, w.live(networks+"shop", "name"))
		assert.Equal(t, absent, w.live(subscriptions+"billing", "name"))
		assert.False(t, w.granted(project, "roles/viewer", "user:ada@example.com"))
	})

	part("references cross namespaces unless that is forbidden", func(_ *testing.T, w *world) {
		w.tenant("lender", "")
		w.tenant("borrower", "")
		w.converge(`{kind: IAMServiceAccount, metadata: {name: auditor, namespace: lender}}`)
		member := w.converge(`{kind: IAMPolicyMember, metadata: {name: audit, namespace: borrower}, spec: {resourceRef: {kind: Project}, role: roles/browser, memberFrom: {serviceAccountRef: {name: auditor, namespace: lender}}}}`)
		hub.stop()
		hub.flags = []string{"--forbid-cross-namespace-references"}
		hub.start()
		w.await("^False DependencyInvalid: .*another namespace", member...)
	})
}
