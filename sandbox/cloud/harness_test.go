package cloud_test

import (
	"encoding/json"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/cloud"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const (
	pubsub   = "pubsub.googleapis.com/v1/projects/acme/"
	compute  = "compute.googleapis.com/compute/v1/projects/acme/"
	buckets  = "storage.googleapis.com/storage/v1/b"
	accounts = "iam.googleapis.com/v1/projects/acme/serviceAccounts"
	project  = "cloudresourcemanager.googleapis.com/v3/projects/acme"
	robot    = "robot-one@acme.iam.gserviceaccount.com"
)

// world is a cloud, seen by an ordinary caller.
type world struct {
	t        *testing.T
	url      string
	caller   *sandboxctl.Client
	outsider *sandboxctl.Client
	inbox    *inbox
}

func newWorld(t *testing.T) world {
	box := &inbox{}
	c := cloud.New(cloud.Options{Broker: box})
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	t.Cleanup(c.Close)
	outsider := sandboxctl.New(server.URL)
	return world{t, server.URL, outsider.WithToken(""), outsider, box}
}

func (w world) do(method, address string, body any) sim.Object {
	w.t.Helper()
	answer, err := w.caller.Do(w.t.Context(), method, address, body)
	require.NoError(w.t, err)
	return answer
}

func (w world) get(address string) sim.Object {
	w.t.Helper()
	return w.do("GET", address, nil)
}

func (w world) refused(code int, message, method, address string, body any) sandboxctl.Error {
	w.t.Helper()
	_, err := w.caller.Do(w.t.Context(), method, address, body)
	var refusal *sandboxctl.Error
	require.ErrorAs(w.t, err, &refusal, "%s %s %v", method, address, body)
	assert.Equal(w.t, code, refusal.Code, refusal.Message)
	assert.Contains(w.t, refusal.Message, message)
	return *refusal
}

func (w world) faults(faults sandboxctl.Faults) {
	w.t.Helper()
	require.NoError(w.t, w.outsider.SetFaults(w.t.Context(), faults))
}

func (w world) bind(resource, role, member string) {
	w.t.Helper()
	require.NoError(w.t, w.outsider.AddMember(w.t.Context(), resource, role, member))
}

func (w world) network(name string) {
	w.t.Helper()
	w.do("POST", compute+"global/networks", sim.Object{"name": name, "autoCreateSubnetworks": false})
}

// inbox is a broker that keeps what it is given.
type inbox struct {
	mu       sync.Mutex
	messages []sim.Object
}

func (b *inbox) Deliver(_ string, data []byte, _ map[string]string) {
	var message sim.Object
	if json.Unmarshal(data, &message) != nil {
		message = sim.Object{"text": string(data)}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.messages = append(b.messages, message)
}

func (*inbox) Remove(string) {}

func (b *inbox) take() []sim.Object {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.messages
	b.messages = nil
	return taken
}
