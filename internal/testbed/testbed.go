// Package testbed runs the real engine, adapters, ledger and feed parser against
// the simulated cloud, in one process and on virtual time. Only Kubernetes is
// stood in for: the scenarios under test/ run against the real one.
package testbed

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/holdfast-gcp/holdfast/adapters"
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/cloud"
	"github.com/holdfast-gcp/holdfast/state/ledger"
)

// Objects are in this namespace and project unless they say otherwise.
const (
	Namespace = "team"
	Project   = "test-project"
)

// Catalog is the built-in kinds, compiled once for all tests.
var Catalog = sync.OnceValue(func() *driver.Catalog {
	catalog, err := adapters.Catalog()
	if err != nil {
		panic(err)
	}
	return catalog
})

// Bed is one controller, with its cloud and its desired state.
type Bed struct {
	*Source
	T *testing.T
	// Cloud acts on the simulated cloud as an outsider.
	Cloud    *sandboxctl.Client
	Clients  *gcp.Clients
	Ledger   *ledger.Ledger
	LogLevel slog.LevelVar
	// Rate takes effect at the next Start.
	Rate func(engine.Quota) rate.Limit

	feeds      *relay
	ledgerPath string
	stop       func()
	mark       int
}

// Run runs a test on virtual time, with a controller that has started.
func Run(t *testing.T, test func(b *Bed)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b := &Bed{T: t, Source: newSource(t), feeds: newRelay(), stop: func() {}}
		simulated := cloud.New(cloud.Options{Broker: b.feeds})
		listener := newPipeListener()
		server := &http.Server{Handler: simulated}
		go func() { _ = server.Serve(listener) }() // until Close
		defer func() {
			b.Stop()
			simulated.Close()
			server.Close()
		}()

		const endpoint = "http://127.0.0.1:1" // never dialled
		b.Cloud = sandboxctl.New(endpoint).Through(&http.Transport{DialContext: listener.dial})
		var err error
		b.Clients, err = gcp.NewClients(gcp.Config{Endpoint: endpoint, Dial: listener.dial, Key: b.key})
		require.NoError(t, err)
		b.ledgerPath = filepath.Join(t.TempDir(), "ledger.db")
		b.wireFeeds()
		b.Start()
		b.Calls()
		test(b)
	})
}

func (b *Bed) key(ctx context.Context, principal engine.Principal) ([]byte, error) {
	secret, err := b.Secret(ctx, principal.Namespace, principal.KeySecret)
	return secret.Data["key.json"], err
}

// Start starts the controller, on the ledger that it left.
func (b *Bed) Start() {
	log := slog.New(slog.NewTextHandler(b.T.Output(), &slog.HandlerOptions{Level: &b.LogLevel}))
	var err error
	b.Ledger, err = ledger.Open(b.ledgerPath, log)
	require.NoError(b.T, err)
	controller := engine.New(engine.Config{
		Source: b.Source, Ledger: b.Ledger, Adapters: Catalog().Adapters(b.Clients), Rate: b.Rate, Log: log,
	})

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := controller.Run(ctx); err != nil {
			b.T.Error(err)
		}
	})
	running.Go(func() { b.feeds.deliver(ctx, controller) })
	b.stop = func() {
		cancel()
		running.Wait()
		require.NoError(b.T, b.Ledger.Close())
	}
	synctest.Wait()
}

// Stop stops the controller. Feed messages wait for the next.
func (b *Bed) Stop() {
	b.stop()
	b.stop = func() {}
}

// Restart stops and starts the controller, and lets it settle.
func (b *Bed) Restart() {
	b.Stop()
	b.Start()
	b.Settle()
}

// LoseLedger is Restart with the ledger deleted.
func (b *Bed) LoseLedger() {
	b.Stop()
	require.NoError(b.T, os.Remove(b.ledgerPath))
	b.Restart()
}

// Settle waits until the controller has made no call for five seconds, or a
// minute has passed.
func (b *Bed) Settle() {
	for range 12 {
		before, err := b.Cloud.Mark(b.T.Context())
		require.NoError(b.T, err)
		b.Wait(5 * time.Second)
		after, err := b.Cloud.Mark(b.T.Context())
		require.NoError(b.T, err)
		if after == before {
			return
		}
	}
}

// Wait lets time pass.
func (b *Bed) Wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Calls returns the controller's calls to the cloud since the last time that it was asked.
func (b *Bed) Calls() sandboxctl.Calls {
	calls, err := b.Cloud.Calls(b.T.Context(), b.mark)
	require.NoError(b.T, err)
	b.mark += len(calls)
	return calls.Insiders()
}

// Do makes an outsider's call, such as "DELETE pubsub.googleapis.com/v1/…",
// which must succeed, and waits for its operation.
func (b *Bed) Do(call string, body any) engine.JSON {
	b.T.Helper()
	method, address, _ := strings.Cut(call, " ")
	answer, err := b.Cloud.Do(b.T.Context(), method, address, body)
	require.NoError(b.T, err, call)
	return answer
}

// Exists reports whether an outsider can read the resource at a Google URL.
func (b *Bed) Exists(address string) bool {
	_, err := b.Cloud.Get(b.T.Context(), address)
	return err == nil
}

// SetFaults replaces what is wrong with the cloud.
func (b *Bed) SetFaults(faults sandboxctl.Faults) {
	require.NoError(b.T, b.Cloud.SetFaults(b.T.Context(), faults))
}

// Converge applies manifests, and requires all their objects to become Ready.
func (b *Bed) Converge(manifests string) []engine.Key {
	b.T.Helper()
	keys := b.Apply(manifests)
	b.Settle()
	b.RequireReady(keys...)
	return keys
}

// RequireReady fails the test unless the objects are Ready.
func (b *Bed) RequireReady(keys ...engine.Key) {
	b.T.Helper()
	var unready []string
	for _, key := range keys {
		if obj := b.Object(key); !obj.Ready() {
			unready = append(unready, key.String()+": "+cmp.Or(string(obj.Condition.Reason), "no status")+": "+obj.Condition.Message)
		}
	}
	if len(unready) > 0 {
		b.T.Fatalf("not Ready:\n%s", strings.Join(unready, "\n"))
	}
}

// RequireReason fails the test unless the object's condition has the reason, and
// a message that contains the text.
func (b *Bed) RequireReason(key engine.Key, reason engine.Reason, text string) {
	b.T.Helper()
	condition := b.Object(key).Condition
	require.Equal(b.T, reason, condition.Reason, condition.Message)
	require.Contains(b.T, condition.Message, text)
}
