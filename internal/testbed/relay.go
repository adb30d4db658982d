package testbed

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/feeds"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// relay takes the place of Pub/Sub's gRPC stream between the cloud and the engine.
type relay struct {
	mu      sync.Mutex
	layers  []engine.Layer
	backlog []engine.Hint
	arrived chan struct{}
}

func newRelay() *relay {
	return &relay{layers: []engine.Layer{engine.AssetFeed, engine.AuditLog}, arrived: make(chan struct{}, 1)}
}

// Hear drops the messages of all but the given layers from now on.
func (b *Bed) Hear(layers ...engine.Layer) {
	b.feeds.mu.Lock()
	defer b.feeds.mu.Unlock()
	b.feeds.layers = layers
}

// Publish hands the controller a message, as if from a feed.
func (b *Bed) Publish(data string) { b.feeds.Deliver("", []byte(data), nil) }

func (r *relay) Remove(string) {}

func (r *relay) Deliver(_ string, data []byte, _ map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if hint, ok := feeds.Parse(data); ok && slices.Contains(r.layers, hint.Layer) {
		hint.Published = time.Now()
		r.backlog = append(r.backlog, hint)
		select {
		case r.arrived <- struct{}{}:
		default:
		}
	}
}

func (r *relay) deliver(ctx context.Context, controller *engine.Engine) {
	for ctx.Err() == nil {
		r.mu.Lock()
		hints := r.backlog
		r.backlog = nil
		r.mu.Unlock()
		for _, hint := range hints {
			if _, err := controller.Notify(ctx, hint); err != nil {
				r.mu.Lock()
				r.backlog = append(r.backlog, hint)
				r.mu.Unlock()
			}
		}
		select {
		case <-r.arrived:
		case <-ctx.Done():
		}
	}
}

// wireFeeds has the organization's changes published, for the catalog's asset types.
func (b *Bed) wireFeeds() {
	const topic = "projects/hub/topics/changes"
	grant := func(member string) {
		require.NoError(b.T, b.Cloud.AddMember(b.T.Context(), "pubsub.googleapis.com/v1/"+topic, "roles/pubsub.publisher", member))
	}
	b.Do("PUT pubsub.googleapis.com/v1/"+topic, nil)
	b.Do("PUT pubsub.googleapis.com/v1/projects/hub/subscriptions/changes", engine.JSON{"topic": topic})
	agent := b.Do("POST serviceusage.googleapis.com/v1beta1/projects/hub/services/cloudasset.googleapis.com:generateServiceIdentity", nil)
	grant("serviceAccount:" + driver.Text(agent, "response.email"))
	for id, content := range map[string]string{"resources": "RESOURCE", "policies": "IAM_POLICY"} {
		b.Do("POST cloudasset.googleapis.com/v1/"+sandboxctl.Organization+"/feeds", engine.JSON{"feedId": id, "feed": engine.JSON{
			"contentType": content, "assetTypes": Catalog().AssetTypes(),
			"feedOutputConfig": engine.JSON{"pubsubDestination": engine.JSON{"topic": topic}},
		}})
	}
	sink := b.Do("POST logging.googleapis.com/v2/"+sandboxctl.Organization+"/sinks", engine.JSON{
		"name": "changes", "destination": "pubsub.googleapis.com/" + topic, "includeChildren": true,
	})
	grant(driver.Text(sink, "writerIdentity"))
}
