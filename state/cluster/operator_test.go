package cluster

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	account     = "team@example.com"
	withAccount = "spec: {googleServiceAccount: " + account + "}"
	leftBehind  = "metadata: {finalizers: [" + operatorFinalizer + "]}\n"
)

func (f *fixture) awaitTenant(namespace, what string, holds func(engine.Tenant) bool) (tenant engine.Tenant) {
	f.t.Helper()
	f.eventually(what, func() (found bool) { tenant, found = f.Tenant(namespace); return found && holds(tenant) })
	return tenant
}

func paused(tenant engine.Tenant) bool    { return tenant.Paused }
func unmanaged(tenant engine.Tenant) bool { return tenant.Unmanaged != "" }
func managed(tenant engine.Tenant) bool   { return !paused(tenant) && !unmanaged(tenant) }

func TestClusterMode(t *testing.T) {
	f := setUp(t)
	context := f.create(contextKind, f.ns, contextName, withAccount)
	f.start(Options{})
	context.awaitField("status.errors", "cluster mode")
	assert.Zero(t, f.awaitTenant(f.ns, "default credentials", managed))

	connector := f.create(connectorKind, "", connectorName, "spec: {mode: cluster, googleServiceAccount: hub@example.com}")
	connector.awaitField("status", "healthy:true observedGeneration:1")
	assert.Equal(t, engine.Principal{Account: "hub@example.com", Namespace: systemNamespace, ServiceAccount: managerName},
		f.awaitTenant(f.ns, "one account", managed).Principal)

	connector.patch("spec: {credentialSecretName: key}")
	connector.awaitField("status.errors", "exactly one")
	assert.Equal(t, engine.Tenant{Paused: true}, f.awaitTenant(f.ns, "paused", paused))
	connector.patch("spec: {googleServiceAccount: null}")
	assert.Equal(t, engine.Principal{KeySecret: "key", Namespace: systemNamespace}, f.awaitTenant(f.ns, "a key", managed).Principal)

	connector.patch("spec: {experiments: {multiClusterLease: {leaseName: a, namespace: b, clusterCandidateIdentity: c}}}")
	connector.awaitField("status", "nothing is written] healthy:false")
	f.awaitTenant(f.ns, "paused", paused)
}

func TestNamespacedMode(t *testing.T) {
	f := setUp(t)
	connector := f.create(connectorKind, "", connectorName, leftBehind+"spec: {}")
	f.start(Options{})
	assert.Contains(t, f.awaitTenant(f.ns, "no context", unmanaged).Unmanaged, f.ns+" has no ConfigConnectorContext")
	f.create(contextKind, f.ns, "misnamed", withAccount).awaitField("status.errors", "must be named")
	f.awaitTenant(f.ns, "still no context", unmanaged)

	heard := f.timesHeard(engine.TenantKey(f.ns))
	context := f.create(contextKind, f.ns, contextName, withAccount)
	assert.Equal(t, engine.Tenant{Principal: engine.Principal{Account: account, Namespace: systemNamespace, ServiceAccount: managerName + "-" + f.ns}},
		f.awaitTenant(f.ns, "taken up", managed))
	context.awaitField("status", "healthy:true")
	assert.Equal(t, heard+1, f.timesHeard(engine.TenantKey(f.ns)))

	context.patch("spec: {requestProjectPolicy: BILLING_PROJECT}")
	assert.Zero(t, f.awaitTenant(f.ns, "invalid", unmanaged).Principal)
	context.patch("spec: {billingProject: bills, managerNamespace: managers, stateIntoSpec: Merge, version: 1.0.0}")
	tenant := f.awaitTenant(f.ns, "valid again", managed)
	assert.Equal(t, []any{"bills", "managers", true}, []any{tenant.Principal.BillingProject, tenant.Principal.Namespace, tenant.Merge})
	context.awaitField("status.phase", "spec.version has no effect")

	connector.patch("spec: {actuationMode: Paused}")
	f.awaitTenant(f.ns, "paused by the cluster", paused)
	context.patch("spec: {actuationMode: Reconciling}")
	f.awaitTenant(f.ns, "the context wins", managed)

	connector.delete()
	connector.awaitField("status", "gone")
	context.awaitField("status.errors", "has been removed")
	assert.Zero(t, f.awaitTenant(f.ns, "paused for good", paused).Principal)
	f.awaitTenant(f.namespace("{}"), "a new namespace too", paused)
}

func TestUnreadConnectorMeansNoTenant(t *testing.T) {
	f := setUp(t).start(Options{})
	crd := f.ref(crdKind, "", crdName(connectorKind))
	serve := func(served string) {
		_, err := crd.client.Patch(context.Background(), crd.Name, "application/json-patch+json",
			[]byte(`[{"op": "replace", "path": "/spec/versions/0/served", "value": `+served+`}]`), metav1.PatchOptions{})
		require.NoError(t, err)
	}
	serve("false")
	func() {
		defer serve("true")
		f.eventually("the tenant is withdrawn", func() bool { _, found := f.Tenant(f.ns); return !found })
	}()
	f.awaitTenant(f.ns, "it is back", managed)
}

func TestContextOutlivesItsObjects(t *testing.T) {
	f := setUp(t)
	f.create(connectorKind, "", connectorName, "{}")
	context := f.create(contextKind, f.ns, contextName, withAccount)
	w := f.create(widget, f.ns, "a", "metadata: {finalizers: ["+finalizer+"]}")
	f.create(widget, f.ns, "unmanaged", "{}")
	f.start(Options{})
	context.awaitField("metadata.finalizers", operatorFinalizer)

	context.delete()
	w.delete()
	context.awaitField("status.phase", "Deleting")
	assert.Equal(t, account, f.awaitTenant(f.ns, "the identity stays", managed).Principal.Account)
	w.patch("metadata: {finalizers: null}")
	context.awaitField("status", "gone")
	f.awaitTenant(f.ns, "the identity goes", unmanaged)
}

func TestSettledOperatorObjectsAreNotWritten(t *testing.T) {
	f := setUp(t)
	objects := []ref{
		f.create(connectorKind, "", connectorName, "{}"),
		f.create(contextKind, f.ns, contextName, withAccount),
		f.create(operatorKinds[4], "", managerName, "spec: {containers: [{name: manager, resources: {limits: {memory: 1Gi, cpu: 2}}}]}"),
		f.create(operatorKinds[7], "", "validating-webhook", leftBehind+"spec: {webhooks: [{name: iam-validation}]}"),
	}
	f.start(Options{})
	for _, obj := range objects {
		obj.awaitField("status", "healthy:true observedGeneration:1")
	}
	assert.Contains(t, objects[2].field("status.phase"), "no effect here")

	restarted := setUp(t).start(Options{})
	marker := restarted.create(contextKind, restarted.ns, "marker", withAccount)
	marker.awaitField("status.errors", "must be named")
	assert.Equal(t, restarted.count("PATCH", "/marker/status"), restarted.count("PATCH", ""))

	objects[3].delete()
	objects[3].awaitField("status", "gone")
}

func TestSharingACluster(t *testing.T) {
	f := setUp(t)
	ours := f.namespace("metadata: {labels: {by: holdfast}, annotations: {a: b}}")
	connector := f.create(connectorKind, "", connectorName, "spec: {experiments: {resourceSettings: {resources: [{group: "+gadget.Group+"}]}}}")
	foreign := f.create(contextKind, f.ns, contextName, withAccount)
	context := f.create(contextKind, ours, contextName, withAccount)
	f.start(Options{NamespaceSelector: "by=holdfast", OnlyKinds: []string{"Widget", "Gadget"}})
	context.awaitField("status", "healthy:true")

	tenant := f.awaitTenant(ours, "ours", managed)
	assert.Equal(t, map[string]bool{"Gadget": true, "Latecomer": true}, tenant.Excluded)
	assert.Equal(t, map[string]string{"a": "b"}, tenant.Annotations)
	assert.Len(t, f.awaitTenant(f.ns, "theirs", managed).Excluded, 3)

	connector.awaitField("status", "healthy:true")
	connector.patch("status: {phase: theirs}", "status")
	context.patch("spec: {experiments: {resourceSettings: {resources: [{group: " + widget.Group + ", kind: Widget}]}}}")
	f.awaitTenant(ours, "the lists add up", func(tenant engine.Tenant) bool { return tenant.Excluded["Widget"] })
	context.patch("spec: {experiments: {resourceSettings: {mode: include}}}")
	context.awaitField("status.errors", "must be the same")
	assert.Equal(t, "theirs", connector.field("status.phase"))
	assert.Equal(t, []string{"<nil>", "<nil>"}, []string{foreign.field("status"), foreign.field("metadata.finalizers")})

	connector.patch("spec: {experiments: {resourceSettings: {mode: include}}}")
	assert.Equal(t, map[string]bool{"Latecomer": true}, f.awaitTenant(ours, "include", managed).Excluded)
	f.ref(namespaceKind, "", f.ns).patch("metadata: {labels: {by: holdfast}}")
	foreign.awaitField("status", "healthy:true")

	named := setUp(t).start(Options{Namespaces: []string{ours}, ReadOnly: true})
	assert.Empty(t, named.awaitTenant(ours, "named", managed).Excluded["Widget"])
	assert.Len(t, named.awaitTenant(f.ns, "not named", managed).Excluded, 3)
}

func TestLeaseHolder(t *testing.T) {
	f := setUp(t).start(Options{})
	require.NoError(t, f.createServiceAccount(t.Context(), systemNamespace, f.ns, account)) // for the namespace
	f.create(configMapKind, systemNamespace, "namespace-id", "data: {"+f.ns+": holder}")
	f.awaitTenant(f.ns, "the id is read", func(tenant engine.Tenant) bool { return tenant.LeaseHolder == "holder" })
}

func TestRateLimitObjects(t *testing.T) {
	f := setUp(t).start(Options{})
	obj := f.await(f.create(widget, f.ns, "a", "{}"))
	whole := f.create(clientLimitKind, "", managerName, "spec: {rateLimit: {qps: 500}, pprof: {support: all}}")
	whole.awaitField("status.phase", "Applied: spec.pprof has no effect")
	assert.EqualValues(t, 500, f.core.RESTClient().GetRateLimiter().QPS())
	whole.delete()
	f.eventually("the limit is lifted", func() bool { return f.limits.client() == unlimited })

	f.create(namespaceLimitKind, f.ns, managerName, "spec: {rateLimit: {qps: 1, burst: 1}}").awaitField("status.phase", "Applied")
	f.eventually("a crowd of writes is turned away", func() bool {
		errs := make(chan error, 2*maxWaitersPerNamespace)
		for range cap(errs) {
			go func() { _, err := f.Report(t.Context(), obj, ready, nil); errs <- err }()
		}
		return engine.ClassOf(<-errs) == engine.Busy // a refusal needs no call, so it comes first
	})
}

func TestSlowNamespaceHoldsFewWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l limits
		l.set(map[string]rateLimit{"slow": {QPS: 1, Burst: 1}})
		start := time.Now()
		var waiting sync.WaitGroup
		for range 1 + maxWaitersPerNamespace {
			waiting.Go(func() { assert.NoError(t, l.waitFor(t.Context(), "slow")) })
		}
		synctest.Wait()
		assert.Equal(t, engine.Busy, engine.ClassOf(l.waitFor(t.Context(), "slow")))
		assert.NoError(t, l.waitFor(t.Context(), "other"))
		assert.Zero(t, time.Since(start))
		waiting.Wait()
		assert.Equal(t, maxWaitersPerNamespace*time.Second, time.Since(start))
	})
}
