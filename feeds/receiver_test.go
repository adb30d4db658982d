package feeds

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"cloud.google.com/go/pubsub/v2/pstest"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	testTopic        = "projects/shop/topics/holdfast"
	testSubscription = "projects/shop/subscriptions/holdfast"
)

// TestMain keeps every test away from a real metadata server and real credentials.
func TestMain(m *testing.M) {
	os.Setenv("GCE_METADATA_HOST", "127.0.0.1:1")
	os.Setenv("GOOGLE_APPLICATION_CREDENTIALS", os.DevNull)
	os.Exit(m.Run())
}

func matchAll(context.Context, engine.Hint) (int, error) { return 1, nil }

// rig is a Receiver whose log and metrics can be read.
type rig struct {
	*Receiver
	t        *testing.T
	registry *prometheus.Registry

	mu    sync.Mutex
	lines strings.Builder
}

func newRig(t *testing.T, config Config) *rig {
	r := &rig{t: t, registry: prometheus.NewRegistry()}
	config.Log, config.Metrics = slog.New(slog.NewTextHandler(r, nil)), r.registry
	var err error
	r.Receiver, err = NewReceiver(config)
	require.NoError(t, err)
	return r
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lines.Write(line)
}

func (r *rig) logged(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(r.lines.String(), text)
}

// metric sums the series that have all the label values. Of a histogram it counts samples.
func (r *rig) metric(name string, labels ...string) (sum float64) {
	families, err := r.registry.Gather()
	assert.NoError(r.t, err)
	for _, family := range families {
		for _, series := range family.Metric {
			missing := slices.Clone(labels)
			for _, label := range series.Label {
				missing = slices.DeleteFunc(missing, func(value string) bool { return value == label.GetValue() })
			}
			if family.GetName() == name && len(missing) == 0 {
				sum += series.GetCounter().GetValue() + series.GetGauge().GetValue() + float64(series.GetHistogram().GetSampleCount())
			}
		}
	}
	return sum
}

// start runs the receiver until the test ends, or until stop is called.
func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- r.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		select {
		case err := <-ended:
			assert.NoError(r.t, err)
		case <-time.After(30 * time.Second):
			r.t.Error("Run did not return")
		}
	})
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) await(want float64, name string, labels ...string) {
	r.t.Helper()
	eventually(r.t, func() bool { return r.metric(name, labels...) == want })
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, 30*time.Second, 5*time.Millisecond)
}

// emulator is a Pub/Sub that may be stopped twice.
type emulator struct {
	*pstest.Server
	stop func()
}

func startPubSub(t *testing.T) emulator {
	server := emulator{Server: pstest.NewServer()}
	server.stop = sync.OnceFunc(func() { _ = server.Close() })
	t.Cleanup(server.stop)
	t.Setenv("PUBSUB_EMULATOR_HOST", server.Addr)
	_, err := server.GServer.CreateTopic(t.Context(), &pubsubpb.Topic{Name: testTopic})
	require.NoError(t, err)
	return server
}

func subscribe(t *testing.T, server emulator, name string) {
	_, err := server.GServer.CreateSubscription(t.Context(), &pubsubpb.Subscription{Name: name, Topic: testTopic, AckDeadlineSeconds: 10})
	require.NoError(t, err)
}

func TestEveryMessageIsCountedAndAcknowledged(t *testing.T) {
	server := startPubSub(t)
	subscribe(t, server, testSubscription)
	r := newRig(t, Config{
		Subscriptions: []string{testSubscription, testSubscription},
		AssetTypes:    []string{"pubsub.googleapis.com/Topic"},
		Notify: func(_ context.Context, hint engine.Hint) (int, error) {
			assert.False(t, hint.Published.IsZero())
			if slices.Contains(hint.Names, orders) {
				return 1, nil
			}
			return 0, nil
		},
	})
	messages := map[string]outcome{
		assetMessage(orders, "", ""):                               matched,
		assetMessage(orders+"-archive", "", ""):                    unmanaged,
		strings.Replace(assetMessage("//a/b", "", ""), "T", "", 1): unknownType,
		topicUpdate(`, "status": {"code": 7}`, ""):                 ignored,
		"You have successfully configured real time feed":          plainText,
		`{"asset": `: malformed,
	}
	for message := range messages {
		server.Publish(testTopic, []byte(message), nil)
	}
	r.start()
	eventually(t, func() bool {
		return !slices.ContainsFunc(server.Messages(), func(m *pstest.Message) bool { return m.Acks == 0 })
	})
	for _, want := range messages {
		assert.EqualValues(t, 1, r.metric("holdfast_feed_messages_total", testSubscription, string(want)), want)
	}
	assert.EqualValues(t, 2, r.metric("holdfast_feed_lag_seconds", "pubsub.googleapis.com/Topic"))
	assert.EqualValues(t, 1, r.metric("holdfast_feed_lag_seconds", "other"))
	assert.EqualValues(t, 1, r.metric("holdfast_feed_up"))
}

func TestAMessageIsAcknowledgedOnlyOnceItsHintIsDurable(t *testing.T) {
	server := startPubSub(t)
	subscribe(t, server, testSubscription)
	id := server.Publish(testTopic, []byte(topicUpdate("", "")), nil)
	var attempts atomic.Int32
	r := newRig(t, Config{Subscriptions: []string{testSubscription}, Notify: func(context.Context, engine.Hint) (int, error) {
		assert.Zero(t, server.Message(id).Acks)
		if attempts.Add(1) < 3 {
			return 0, errors.New("the disk is full")
		}
		return 1, nil
	}})
	stop := r.start()
	r.await(1, "holdfast_feed_messages_total", "matched")
	stop()
	assert.Equal(t, 1, server.Message(id).Acks, "stopping sends the last acknowledgements")
	assert.EqualValues(t, 2, r.metric("holdfast_feed_messages_total", "retried"))
	assert.Equal(t, 1, r.logged("the disk is full"))
}

func TestAMissingSubscriptionIsReportedOnceAndFailsAlone(t *testing.T) {
	const late = "projects/shop/subscriptions/late"
	server := startPubSub(t)
	subscribe(t, server, testSubscription)
	r := newRig(t, Config{Subscriptions: []string{testSubscription, late}, Notify: matchAll})
	r.start()
	r.await(1, "holdfast_feed_up", testSubscription)
	eventually(t, func() bool { return r.logged("holdfast feeds setup") > 0 })
	assert.Zero(t, r.metric("holdfast_feed_up", late))

	subscribe(t, server, late)
	server.Publish(testTopic, []byte(topicUpdate("", "")), nil)
	r.await(1, "holdfast_feed_messages_total", late, "matched")
	assert.EqualValues(t, 1, r.metric("holdfast_feed_up", late))
	assert.Equal(t, 1, r.logged("cannot receive"))
}

func TestAnOutageIsSeenAndDoesNotHoldUpShutdown(t *testing.T) {
	server := startPubSub(t)
	subscribe(t, server, testSubscription)
	server.Publish(testTopic, []byte(topicUpdate("", "")), nil)
	taken := make(chan struct{})
	r := newRig(t, Config{Subscriptions: []string{testSubscription}, Notify: func(ctx context.Context, _ engine.Hint) (int, error) {
		close(taken)
		<-ctx.Done()
		return 1, nil
	}})
	stop := r.start()
	<-taken
	r.await(1, "holdfast_feed_up")
	server.stop()
	r.await(0, "holdfast_feed_up")
	stop()
	assert.Positive(t, r.logged("Pub/Sub can be reached"))
}

func TestOnlyNewsOfOurResourcesEndsASilence(t *testing.T) {
	server := startPubSub(t)
	subscribe(t, server, testSubscription)
	r := newRig(t, Config{Subscriptions: []string{testSubscription}, Patience: time.Millisecond, Notify: func(_ context.Context, hint engine.Hint) (int, error) {
		return strings.Count(string(hint.Names[0]), "orders"), nil
	}})
	r.start()
	for range unechoedWrites {
		r.Wrote()
	}
	r.await(1, "holdfast_feed_silent")
	id := server.Publish(testTopic, []byte(assetMessage("//a/b", "", "")), nil)
	eventually(t, func() bool { return server.Message(id).Acks > 0 })
	assert.EqualValues(t, 1, r.metric("holdfast_feed_silent"))
	server.Publish(testTopic, []byte(assetMessage(orders, "", "")), nil)
	r.await(0, "holdfast_feed_silent")
}

func TestWithNoSubscriptionRunSaysSoOnce(t *testing.T) {
	r := newRig(t, Config{Notify: matchAll, NoDefaultCredentials: true})
	r.start()()
	assert.Equal(t, 1, r.logged("sweep alone"))
}

func TestBadConfigurations(t *testing.T) {
	t.Setenv("PUBSUB_EMULATOR_HOST", "")
	for want, config := range map[string]Config{
		"projects/PROJECT/subscriptions/NAME": {Notify: matchAll, Subscriptions: []string{testTopic}},
		"set PUBSUB_EMULATOR_HOST":            {Notify: matchAll, Subscriptions: []string{testSubscription}, NoDefaultCredentials: true},
		"Notify":                              {},
	} {
		_, err := NewReceiver(config)
		assert.ErrorContains(t, err, want)
	}

	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(t.TempDir(), "missing.json"))
	r := newRig(t, Config{Notify: matchAll, Subscriptions: []string{testSubscription}})
	assert.ErrorContains(t, r.Run(t.Context()), "Application Default Credentials")
}
