package feeds

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/cloud"
)

const (
	pubsubAPI       = "https://pubsub.googleapis.com/v1/"
	topicURL        = pubsubAPI + testTopic
	subscriptionURL = pubsubAPI + testSubscription
	sinkURL         = "https://logging.googleapis.com/v2/projects/shop/sinks/holdfast"
	feedURL         = "https://cloudasset.googleapis.com/v1/projects/shop/feeds/holdfast-resources"
	controller      = "user:controller@example.com"
)

// world is a simulated cloud, and the hints that reach its subscriptions.
type world struct {
	*sandboxctl.Client
	t      *testing.T
	wiring Wiring

	mu    sync.Mutex
	hints []engine.Hint
}

func newWorld(t *testing.T) *world {
	w := &world{t: t}
	google := cloud.New(cloud.Options{Broker: w})
	t.Cleanup(google.Close)
	server := httptest.NewServer(google)
	t.Cleanup(server.Close)
	w.Client = sandboxctl.New(server.URL)
	w.wiring = Wiring{Scope: "projects/shop", Endpoint: server.URL, AssetTypes: []string{"storage.googleapis.com/Bucket", "sqladmin.googleapis.com/Instance"}}
	return w
}

func (w *world) Remove(string) {}

func (w *world) Deliver(_ string, data []byte, _ map[string]string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if said, result := parse(data); result == actionable {
		w.hints = append(w.hints, said.hint)
	}
}

func (w *world) do(method, address string, body any) {
	w.t.Helper()
	_, err := w.Do(w.t.Context(), method, address, body)
	require.NoError(w.t, err)
}

func (w *world) setup() Report {
	w.t.Helper()
	report, err := Setup(w.t.Context(), w.wiring)
	require.NoError(w.t, err)
	return report
}

func (w *world) check() Report {
	w.t.Helper()
	report, err := Check(w.t.Context(), w.wiring)
	require.NoError(w.t, err)
	return report
}

func (w *world) writes() int {
	calls, err := w.Calls(w.t.Context(), 0)
	require.NoError(w.t, err)
	return len(calls.Insiders().Writes())
}

// requireFlow changes a bucket and its policy, and expects both layers to tell of both.
func (w *world) requireFlow(project string) {
	w.t.Helper()
	const bucket engine.Name = "//storage.googleapis.com/probe"
	w.do(http.MethodPost, "https://storage.googleapis.com/storage/v1/b?project="+project, engine.JSON{"name": "probe"})
	require.NoError(w.t, w.AddMember(w.t.Context(), "https://storage.googleapis.com/storage/v1/b/probe", "roles/storage.admin", controller))
	for _, layer := range []engine.Layer{engine.AssetFeed, engine.AuditLog} {
		for _, name := range both(bucket) {
			eventually(w.t, func() bool {
				w.mu.Lock()
				defer w.mu.Unlock()
				return slices.ContainsFunc(w.hints, func(hint engine.Hint) bool { return hint.Layer == layer && slices.Contains(hint.Names, name) })
			})
		}
	}
}

// unsettled returns the states of the parts that were not found in order.
func unsettled(report Report) map[Part]State {
	states := map[Part]State{}
	for _, step := range report.Steps {
		if step.State != InOrder {
			states[step.Part] = step.State
		}
	}
	return states
}

func all(state State) map[Part]State {
	return map[Part]State{Topic: state, Subscription: state, FeedGrant: state, ResourceFeed: state, PolicyFeed: state, Sink: state, SinkGrant: state}
}

func TestSetupMakesMessagesFlowAndThenWritesNothing(t *testing.T) {
	for scope, watched := range map[string]string{"projects/shop": "shop", "projects/other": "other", sandboxctl.Organization: "other"} {
		t.Run(scope, func(t *testing.T) {
			w := newWorld(t)
			w.wiring.Scope, w.wiring.Project = scope, "shop"
			report := w.setup()
			assert.Equal(t, all(Created), unsettled(report))
			assert.Equal(t, testSubscription, report.Subscription)
			assert.True(t, report.OK())
			w.requireFlow(watched)

			before := w.writes()
			assert.Empty(t, unsettled(w.setup()))
			assert.True(t, w.check().OK())
			assert.Equal(t, before, w.writes())
		})
	}
}

func TestCheckAndDryRunWriteNothing(t *testing.T) {
	w := newWorld(t)
	report := w.check()
	assert.False(t, report.OK())
	assert.Equal(t, all(Missing), unsettled(report))
	assert.Equal(t, "missing   topic "+testTopic+"; run `holdfast feeds setup --scope projects/shop`, which needs roles/pubsub.admin on projects/shop",
		report.Steps[0].String())

	w.wiring.DryRun = true
	assert.Equal(t, report, w.setup())
	assert.Zero(t, w.writes())
}

func TestDamageIsNamedAndMended(t *testing.T) {
	for name, c := range map[string]struct {
		method, address, body string
		want                  map[Part]State
	}{
		"topic deleted": {"DELETE", topicURL, "", map[Part]State{Topic: Missing, Subscription: Wrong, FeedGrant: Missing, SinkGrant: Missing}},
		"grants wiped":  {"POST", topicURL + ":setIamPolicy", `{"policy": {}}`, map[Part]State{FeedGrant: Missing, SinkGrant: Missing}},
		"detached":      {"POST", subscriptionURL + ":detach", "", map[Part]State{Subscription: Wrong}},
		"expiring": {
			"PATCH", subscriptionURL, `{"subscription": {"expirationPolicy": {"ttl": "2678400s"}}, "updateMask": "expirationPolicy"}`,
			map[Part]State{Subscription: Wrong},
		},
		"feed deleted": {"DELETE", feedURL, "", map[Part]State{ResourceFeed: Missing}},
		"feed narrowed": {
			"PATCH", feedURL, `{"feed": {"assetTypes": ["a/B"], "condition": {"expression": "false"}}, "updateMask": "assetTypes,condition"}`,
			map[Part]State{ResourceFeed: Wrong},
		},
		"feed repointed": {
			"PATCH", feedURL, `{"feed": {"contentType": "ORG_POLICY", "feedOutputConfig": {"pubsubDestination": {"topic": "projects/shop/topics/spare"}}},
				"updateMask": "contentType,feedOutputConfig"}`,
			map[Part]State{ResourceFeed: Wrong},
		},
		"sink deleted":  {"DELETE", sinkURL, "", map[Part]State{Sink: Missing, SinkGrant: Missing}},
		"sink disabled": {"PATCH", sinkURL + "?updateMask=disabled,filter&uniqueWriterIdentity=true", `{"disabled": true, "filter": "severity=ERROR"}`, map[Part]State{Sink: Wrong}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.setup()
			w.do(http.MethodPut, pubsubAPI+"projects/shop/topics/spare", "{}")
			var body any
			if c.body != "" {
				body = c.body
			}
			w.do(c.method, c.address, body)
			assert.Equal(t, c.want, unsettled(w.check()))
			assert.True(t, w.setup().OK())
			assert.Empty(t, unsettled(w.check()))
			w.requireFlow("shop")
		})
	}
}

func TestOtherGrantsAreKept(t *testing.T) {
	w := newWorld(t)
	w.do(http.MethodPut, topicURL, "{}")
	conditional := sandboxctl.Binding{Role: publisherRole, Members: []string{controller}, Condition: map[string]string{"title": "t", "expression": "true"}}
	w.do(http.MethodPost, topicURL+":setIamPolicy", engine.JSON{"policy": sandboxctl.Policy{Version: 3, Bindings: []sandboxctl.Binding{conditional}}})
	w.wiring.Subscriber = controller
	assert.Equal(t, Created, unsettled(w.setup())[SubscriberGrant])
	policy, err := w.Policy(t.Context(), topicURL)
	require.NoError(t, err)
	assert.Contains(t, policy.Bindings, conditional)

	w.wiring.Subscriber = ""
	w.do(http.MethodDelete, topicURL, nil)
	require.NoError(t, w.SetFaults(t.Context(), sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: "subscriptions/holdfast:setIamPolicy", Status: 503, Times: 1}}}))
	assert.Equal(t, Corrected, unsettled(w.setup())[Subscription])
	policy, err = w.Policy(t.Context(), subscriptionURL)
	require.NoError(t, err)
	assert.True(t, policy.Has(subscriberRole, controller), "a replaced subscription keeps its grants")
}

func TestAnotherTopicsSubscriptionIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.wiring.Subscriber = controller
	w.do(http.MethodPut, pubsubAPI+"projects/shop/topics/orders", "{}")
	w.do(http.MethodPut, subscriptionURL, engine.JSON{"topic": "projects/shop/topics/orders"})

	report, err := Setup(t.Context(), w.wiring)
	assert.ErrorContains(t, err, "it belongs to the topic projects/shop/topics/orders")
	assert.Equal(t, Wrong, unsettled(report)[Subscription])
	calls, err := w.Calls(t.Context(), 0)
	require.NoError(t, err)
	assert.Empty(t, calls.Insiders().Writes().Matching("subscriptions"))
}

func TestARefusalNamesTheRoleAndStopsOnlyWhatDependsOnIt(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.SetFaults(t.Context(), sandboxctl.Faults{Rules: []sandboxctl.Rule{
		{Host: "logging.googleapis.com", Status: 403},
		{Host: "cloudasset.googleapis.com", Status: 403, Reason: "SERVICE_DISABLED"},
	}}))
	report, err := Setup(t.Context(), w.wiring)
	assert.ErrorContains(t, err, "the caller needs roles/logging.configWriter on projects/shop")
	assert.ErrorContains(t, err, "gcloud services enable cloudasset.googleapis.com")
	assert.Equal(t, map[Part]State{
		Topic: Created, Subscription: Created, FeedGrant: Created, ResourceFeed: Failed, PolicyFeed: Failed, Sink: Failed, SinkGrant: Skipped,
	}, unsettled(report))
	assert.Equal(t, Failed, unsettled(w.check())[Sink])
}

func TestSetupOutlastsPassingFailures(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.SetFaults(t.Context(), sandboxctl.Faults{Rules: []sandboxctl.Rule{
		{Path: ":setIamPolicy", Status: 400, Message: "Service account agent@example.com does not exist.", Times: 1},
		{Path: ":setIamPolicy", Status: 409, Times: 1},
		{Path: "/sinks$", Stage: sandboxctl.After, Drop: true, Times: 1},
	}}))
	assert.True(t, w.setup().OK())
	w.requireFlow("shop")
}

func TestServicesGetTheirAuditNames(t *testing.T) {
	for _, services := range [][]string{nil, {"sqladmin", "pubsub.googleapis.com", "pubsub"}} {
		wiring, err := Wiring{Scope: "projects/shop", Services: services, AssetTypes: []string{"sqladmin.googleapis.com/Instance", "pubsub.googleapis.com/Topic"}}.complete()
		require.NoError(t, err)
		assert.Equal(t, []string{"cloudsql.googleapis.com", "pubsub.googleapis.com"}, wiring.Services)
	}
}

func TestBadWiring(t *testing.T) {
	for want, spoil := range map[string]func(*Wiring){
		"folders/NUMBER":            func(w *Wiring) { w.Scope = "shop" },
		"needs a project":           func(w *Wiring) { w.Scope = "folders/1" },
		"not the id":                func(w *Wiring) { w.Project = "projects/shop" },
		"3 to 50":                   func(w *Wiring) { w.Name = "a/b" },
		"serviceAccount:EMAIL":      func(w *Wiring) { w.Subscriber = "allUsers" },
		"one asset type":            func(w *Wiring) { w.AssetTypes = nil },
		"name of a service":         func(w *Wiring) { w.Services = []string{`a" OR "b`} },
		"http://HOST:PORT":          func(w *Wiring) { w.Endpoint = "localhost" },
		"application-default login": func(w *Wiring) { w.Endpoint = "" },
	} {
		wiring := newWorld(t).wiring
		spoil(&wiring)
		_, err := Setup(t.Context(), wiring)
		assert.ErrorContains(t, err, want)
	}
}
