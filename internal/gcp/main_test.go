package gcp

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
)

// TestMain keeps every test away from a real metadata server and real credentials.
func TestMain(m *testing.M) {
	os.Setenv("GCE_METADATA_HOST", "127.0.0.1:1")
	os.Setenv("GOOGLE_APPLICATION_CREDENTIALS", os.DevNull)
	os.Exit(m.Run())
}

type call struct {
	method, host, uri, body string
	header                  http.Header
}

// server records the calls that a handler answers.
type server struct {
	url string

	mu   sync.Mutex
	seen []call
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := new(server)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.seen = append(s.seen, call{r.Method, r.Host, r.RequestURI, string(body), r.Header})
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

func (s *server) calls() []call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]call(nil), s.seen...)
}

func (s *server) clients(t *testing.T, config Config) *Clients {
	config.Endpoint = s.url
	clients, err := NewClients(config)
	require.NoError(t, err)
	return clients
}

func (s *server) client(t *testing.T) *Client { return s.clients(t, Config{}).For(engine.Principal{}) }

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var getTopic = Request{Method: http.MethodGet, Host: "pubsub.googleapis.com", Path: "v1/projects/shop/topics/orders", Project: "shop"}
