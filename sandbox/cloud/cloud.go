// Package cloud is a simulated Google Cloud behind an http.Handler. It links
// neither Kubernetes nor gRPC: package sandbox adds those.
//
// A request names its API by the Host header, by a Google host as the first
// segment of its path, or by its path alone. docs/sandbox.md lists the control
// routes under /sandbox/.
package cloud

import (
	"net/http"

	_ "github.com/holdfast-gcp/holdfast/sandbox/internal/services" // registers the collections
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// Options configures a Cloud. The zero value is ready to use.
type Options struct {
	// Seed decides the ids that the cloud picks, and its first random faults.
	Seed uint64
	// Broker receives what is published. With none, messages are discarded.
	Broker Broker
}

// Broker carries Pub/Sub messages to subscribers. It may be called concurrently.
type Broker interface {
	// Deliver adds a message to a subscription's backlog.
	Deliver(subscription string, data []byte, attributes map[string]string)
	// Remove tells that a subscription has been deleted.
	Remove(subscription string)
}

// Cloud is one simulated Google Cloud, held in memory.
type Cloud struct{ sim *sim.Cloud }

// New returns an empty cloud.
func New(options Options) *Cloud { return &Cloud{sim.New(options.Seed, options.Broker)} }

// ServeHTTP answers a call to one of Google's REST APIs, or to a control route.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, req *http.Request) { c.sim.ServeHTTP(w, req) }

// Publish sends a message to a topic, "projects/P/topics/T", whatever the faults.
func (c *Cloud) Publish(topic string, data []byte, attributes map[string]string) error {
	return c.sim.Publish(topic, sim.Message{Data: data, Attributes: attributes})
}

// Subscription returns the name that the Broker knows a subscription by, if it exists.
func (c *Cloud) Subscription(name string) (string, bool) { return c.sim.Subscription(name) }

// Close releases the calls that are waiting, and abandons running operations
// and late messages. A cloud with none of those needs no closing.
func (c *Cloud) Close() { c.sim.Close() }
