package gcp

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
)

const shop = `{"name": "projects/42", "projectId": "shop", "state": "DELETE_REQUESTED"}`

func TestAProjectIsLookedUpOncePerPrincipal(t *testing.T) {
	s := serve(t, reply(200, shop))
	clients := s.clients(t, Config{})
	client := clients.For(engine.Principal{})

	id, _ := client.ProjectID(t.Context(), "shop")
	number, _ := client.ProjectNumber(t.Context(), "42")
	assert.Equal(t, []string{"shop", "42"}, []string{id, number})
	assert.Empty(t, s.calls())

	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			number, err := client.ProjectNumber(t.Context(), "shop")
			assert.NoError(t, err)
			assert.Equal(t, "42", number)
		})
	}
	callers.Wait()
	id, _ = client.ProjectID(t.Context(), "42")
	assert.Equal(t, "shop", id)
	require.Len(t, s.calls(), 1)
	assert.Equal(t, "/v3/projects/shop", s.calls()[0].uri)

	_, err := clients.For(engine.Principal{BillingProject: "bills"}).ProjectNumber(t.Context(), "shop")
	require.NoError(t, err)
	assert.Len(t, s.calls(), 2)
}

func TestOnlyFinalFailuresAreRememberedAndOnlyForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clients, err := NewClients(Config{Endpoint: "http://127.0.0.1:1"})
		require.NoError(t, err)
		statuses := []int{503, 429, 403, 200}
		clients.transport = roundTripper(func(*http.Request) (*http.Response, error) {
			status, body := statuses[0], `{"error": {"message": "no"}}`
			if statuses = statuses[1:]; status == http.StatusOK {
				body = shop
			}
			return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body))}, nil
		})
		client := clients.For(engine.Principal{})
		for _, want := range []engine.Class{engine.Transient, engine.Throttled, engine.Denied, engine.Denied} {
			_, err := client.ProjectNumber(t.Context(), "shop")
			require.Error(t, err)
			assert.Equal(t, want, engine.ClassOf(err))
		}
		time.Sleep(time.Minute)
		number, err := client.ProjectNumber(t.Context(), "shop")
		require.NoError(t, err)
		assert.Equal(t, "42", number)
	})
}

func TestShutDownIsAskedAfreshAndNotBilledToTheProject(t *testing.T) {
	s := serve(t, reply(200, shop))
	client := s.clients(t, Config{}).For(engine.Principal{BillResourceProject: true})
	for range 2 {
		down, err := client.ProjectShutDown(t.Context(), "shop")
		require.NoError(t, err)
		assert.True(t, down)
	}
	require.Len(t, s.calls(), 2)
	assert.NotContains(t, s.calls()[0].header, "X-Goog-User-Project")

	down, err := serve(t, reply(403, `{"error": {}}`)).client(t).ProjectShutDown(t.Context(), "shop")
	assert.False(t, down)
	assert.Equal(t, engine.Denied, engine.ClassOf(err))
}

func TestOneCallersCancellationDoesNotFailAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clients, err := NewClients(Config{Endpoint: "http://127.0.0.1:1"})
		require.NoError(t, err)
		clients.transport = roundTripper(func(request *http.Request) (*http.Response, error) {
			select {
			case <-request.Context().Done():
				return nil, request.Context().Err()
			case <-time.After(time.Second):
				return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(shop))}, nil
			}
		})
		client := clients.For(engine.Principal{})
		impatient, cancel := context.WithCancel(t.Context())
		go func() { _, _ = client.ProjectNumber(impatient, "shop") }()
		synctest.Wait()
		time.AfterFunc(time.Millisecond, cancel)

		number, err := client.ProjectNumber(t.Context(), "shop")
		require.NoError(t, err)
		assert.Equal(t, "42", number)
	})
}
