package gcp

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/holdfast-gcp/holdfast/engine"
)

func TestDoKeepsHostAndPathAtAnEndpoint(t *testing.T) {
	s := serve(t, reply(200, `{"size": 9007199254740993, "ratio": 0.5}`))
	answer, err := s.client(t).Do(t.Context(), Request{
		Method: http.MethodPatch, Host: "logging.googleapis.com", Path: "v2/projects/shop/metrics/a%2Fb",
		Query: url.Values{"updateMask": {"a,b"}}, Body: engine.JSON{"priority": 0},
	})
	require.NoError(t, err)
	assert.Equal(t, engine.JSON{"size": int64(9007199254740993), "ratio": 0.5}, answer)

	sent := s.calls()[0]
	assert.Equal(t, "logging.googleapis.com", sent.host)
	assert.Equal(t, "/v2/projects/shop/metrics/a%2Fb?updateMask=a%2Cb", sent.uri)
	assert.JSONEq(t, `{"priority": 0}`, sent.body)
	assert.Equal(t, "holdfast", sent.header.Get("User-Agent"))
	assert.NotContains(t, sent.header, "Authorization")
}

func TestAnEmptyAnswerIsASuccessOnlyForAWrite(t *testing.T) {
	client := serve(t, reply(200, "")).client(t)
	answer, err := client.Do(t.Context(), Request{Method: http.MethodDelete, Host: getTopic.Host, Path: getTopic.Path})
	require.NoError(t, err)
	assert.Equal(t, engine.JSON{}, answer)

	_, err = client.Do(t.Context(), getTopic)
	assert.ErrorContains(t, err, "not a JSON object")
}

func TestBadAnswersAreTransientAndNotRetried(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"not a JSON object": reply(200, "<html>"),
		"over 32 MiB":       reply(200, strings.Repeat(" ", maxResponseBytes+1)),
		"302 Found":         func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"503":               reply(503, `{"error": {"message": "later"}}`),
		"calling pubsub":    func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		s := serve(t, handler)
		_, err := s.client(t).Do(t.Context(), getTopic)
		var failure *engine.Error
		require.ErrorAs(t, err, &failure, want)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, engine.Transient, failure.Class, want)
		assert.Equal(t, engine.Quota{API: "pubsub"}, failure.Quota, want)
		assert.Len(t, s.calls(), 1, want)
	}
}

func TestACallTimesOut(t *testing.T) {
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	_, err := s.clients(t, Config{Timeout: 20 * time.Millisecond}).For(engine.Principal{}).Do(t.Context(), getTopic)
	assert.ErrorContains(t, err, "deadline exceeded")
}

func TestMisaimedRequestsAreNotSent(t *testing.T) {
	s := serve(t, reply(200, "{}"))
	for _, request := range []Request{
		{Host: "example.invalid/-run.googleapis.com", Path: "v1/x"},
		{Host: "run.googleapis.com.example.invalid", Path: "v1/x"},
		{Host: getTopic.Host, Path: "v1/projects/shop/topics/"},
		{Host: getTopic.Host, Path: "v1/projects/shop/topics/.."},
		{Host: getTopic.Host, Path: "v1/projects/shop?/topics/t"},
		{Host: getTopic.Host, Path: "v1/projects/100%"},
	} {
		request.Method = http.MethodDelete
		_, err := s.client(t).Do(t.Context(), request)
		assert.Equal(t, engine.Invalid, engine.ClassOf(err), "%+v", request)
	}
	assert.Empty(t, s.calls())
}

func TestWhoPays(t *testing.T) {
	const account = "robot@home.iam.gserviceaccount.com"
	clients := serve(t, nil).clients(t, Config{})
	for _, c := range []struct {
		principal engine.Principal
		request   Request
		want      engine.Quota
	}{
		{engine.Principal{}, getTopic, engine.Quota{API: "pubsub"}},
		{engine.Principal{Account: account}, getTopic, engine.Quota{Project: "home", API: "pubsub"}},
		{engine.Principal{Account: "12-compute@developer.gserviceaccount.com"}, getTopic, engine.Quota{Project: "12", API: "pubsub"}},
		{engine.Principal{Account: account, BillingProject: "bills"}, getTopic, engine.Quota{Project: "bills", API: "pubsub"}},
		{engine.Principal{Account: account, BillResourceProject: true}, getTopic, engine.Quota{Project: "shop", API: "pubsub"}},
		{
			engine.Principal{Account: account}, Request{Method: "POST", Host: "compute.googleapis.com", Project: "shop"},
			engine.Quota{Project: "shop", API: "compute", Write: true},
		},
		{
			engine.Principal{Account: account, BillResourceProject: true}, Request{Method: "POST", Read: true, Host: "us-east1-run.googleapis.com"},
			engine.Quota{Project: "home", API: "run"},
		},
	} {
		assert.Equal(t, c.want, clients.For(c.principal).quota(t.Context(), c.request))
	}
}

func TestTheBilledProjectIsSentOnCallsAndPolls(t *testing.T) {
	for want, principal := range map[string]engine.Principal{"": {}, "bills": {BillingProject: "bills"}, "shop": {BillResourceProject: true}} {
		s := serve(t, reply(200, `{"name": "operations/1"}`))
		client := s.clients(t, Config{}).For(principal)
		answer, err := client.Do(t.Context(), getTopic)
		require.NoError(t, err)
		_, err = client.Poll(t.Context(), Progress(getTopic.Host, "v1", "shop", getTopic.Path, answer).Operation)
		require.NoError(t, err)
		require.Len(t, s.calls(), 2)
		for _, sent := range s.calls() {
			assert.Equal(t, want, sent.header.Get("X-Goog-User-Project"))
		}
	}
}

func TestDefaultRatesStayUnderTheQuotas(t *testing.T) {
	assert.InDelta(t, 22.5, float64(DefaultRate(engine.Quota{API: "compute"})), 0.01)
	assert.Less(t, DefaultRate(engine.Quota{API: "serviceusage", Write: true}), rate.Limit(1))
	assert.Less(t, DefaultRate(engine.Quota{API: "sqladmin"})+DefaultRate(engine.Quota{API: "sqladmin", Write: true}), rate.Limit(3))
	assert.GreaterOrEqual(t, DefaultRate(engine.Quota{API: "storage", Write: true}), rate.Limit(5))
	assert.Positive(t, DefaultRate(engine.Quota{API: "unheard-of"}))
}

func TestBadConfigurations(t *testing.T) {
	for want, config := range map[string]Config{
		"http://HOST:PORT":      {Endpoint: "localhost:8080"},
		`"http://localhost/v1"`: {Endpoint: "http://localhost/v1"},
		"clusters/NAME":         {Cluster: "hub"},
		"providers/ID":          {Provider: "projects/shop/providers/x"},
		"not both":              {Cluster: sandboxCluster, Provider: "x"},
	} {
		_, err := NewClients(config)
		assert.ErrorContains(t, err, want)
	}
}
