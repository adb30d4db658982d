// Package sim simulates Google's REST APIs. Routes and schemas come from the
// API tables, and the rest from the collections that package services registers.
//
// One lock guards a cloud. Handlers and hooks run under it; waiting, checking
// a request against the tables and encoding the answer happen outside it.
package sim

import (
	"math/rand/v2"
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// Cloud is one simulated Google Cloud.
type Cloud struct {
	broker  Broker
	control *http.ServeMux
	closed  chan struct{}
	close   func()

	mu sync.Mutex
	store
	projectIDs map[string]string // by number
	policies   map[key]Object
	members    index[string] // in lower case

	operations, requests map[key]*operation
	// running and runningBelow count operations by target, and by its parent.
	running, runningBelow map[key]int

	tokens map[string]string // to accounts
	grants map[string][]sandboxctl.Grant
	faults *faults
	calls  []sandboxctl.Call

	ids      *rand.Rand
	versions uint64
	outbox   []func() // work for the broker, done at unlock

	// What feeds and sinks select by, compiled.
	patterns map[string]*regexp.Regexp
	filters  map[string]Filter
}

// New returns an empty cloud. The seed decides the ids that it picks. With a
// nil broker, nothing is published.
func New(seed uint64, broker Broker) *Cloud {
	catalogOnce.Do(buildCatalog)
	cloud := &Cloud{
		broker: broker, closed: make(chan struct{}),
		store: store{
			resources: map[key]*Resource{}, names: map[*Collection][]string{},
			aliases: map[key]string{}, referrers: index[key]{},
		},
		projectIDs: map[string]string{}, policies: map[key]Object{}, members: index[string]{},
		operations: map[key]*operation{}, requests: map[key]*operation{},
		running: map[key]int{}, runningBelow: map[key]int{},
		tokens: map[string]string{}, grants: map[string][]sandboxctl.Grant{}, calls: []sandboxctl.Call{},
		ids:      rand.New(rand.NewPCG(seed, 0)),
		patterns: map[string]*regexp.Regexp{}, filters: map[string]Filter{},
	}
	cloud.faults, _ = newFaults(sandboxctl.Faults{Seed: seed}) // no rules, so no error
	cloud.control = cloud.controlRoutes()
	cloud.close = sync.OnceFunc(func() { close(cloud.closed) })
	return cloud
}

// Close releases the calls that are waiting, and abandons running operations and late messages.
func (cloud *Cloud) Close() { cloud.close() }

// ownCall is the cloud acting by itself, with no request.
func (cloud *Cloud) ownCall() *Call { return &Call{cloud: cloud, outsider: true} }

func (cloud *Cloud) locked(f func()) {
	cloud.mu.Lock()
	defer cloud.unlock()
	f()
}

// unlock releases the cloud, then hands the broker what has been published.
func (cloud *Cloud) unlock() {
	outbox := cloud.outbox
	cloud.outbox = nil
	cloud.mu.Unlock()
	for _, send := range outbox {
		send()
	}
}

// later runs f under the lock after a delay.
func (cloud *Cloud) later(delay time.Duration, f func()) {
	time.AfterFunc(delay, func() {
		select {
		case <-cloud.closed:
		default:
			cloud.locked(f)
		}
	})
}
