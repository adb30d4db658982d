package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = 30 * time.Second
	// settling is how long a new CRD may take to be served before that is worth a warning.
	settling = 2 * time.Second
)

var crdResource = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

func crdName(kind engine.Kind) string { return kind.Plural + "." + kind.Group }

func resourceOf(kind engine.Kind) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: kind.Plural}
}

// followedCRD is a kind that is watched whenever it can be.
type followedCRD struct {
	kind engine.Kind
	feed feed
	// touched is signalled by any change to the CRD.
	touched chan struct{}

	installed atomic.Bool
	loaded    atomic.Bool
	// unserved is set while the CRD lacks the version that is watched.
	unserved atomic.Bool
}

func newFollowedCRD(kind engine.Kind, f feed) *followedCRD {
	return &followedCRD{kind: kind, feed: f, touched: make(chan struct{}, 1)}
}

// unread reports whether there may be objects of the kind that are not in memory.
func (c *followedCRD) unread() bool { return c.installed.Load() && !c.loaded.Load() }

// crdFeed reads metadata only: Config Connector's schemas run to tens of megabytes.
func (s *Source) crdFeed() feed {
	return newFeed(crdResource.GroupResource().String(), s.metadata.Resource(crdResource), stubOf, func(obj *stub, exists bool) {
		if crd := s.crds[obj.name]; crd != nil {
			if crd.installed.Swap(exists) != exists {
				s.operator.refresh()
			}
			signal(crd.touched)
		}
	})
}

// follow watches a kind whenever its CRD is installed and served, until ctx ends.
// It sends the outcome of its first attempt to first.
func (s *Source) follow(ctx context.Context, crd *followedCRD, first chan<- error) {
	var once sync.Once
	report := func(err error) { once.Do(func() { first <- err }) }
	defer func() { report(ctx.Err()) }()

	for delay := firstRetry; ctx.Err() == nil; {
		var retry <-chan time.Time
		if crd.installed.Load() {
			err := s.watchKind(ctx, crd, func() { report(nil) })
			if ctx.Err() != nil {
				return
			}
			crd.unserved.Store(apierrors.IsNotFound(err))
			s.forget(crd)
			if err == nil {
				delay = firstRetry
			} else {
				if err = s.explain(crd.feed.name, err); !crd.unserved.Load() {
					report(err)
				}
				if delay > settling {
					s.log.Warn("an installed kind cannot be watched", "kind", crd.kind.Name, "version", crd.kind.Version, "error", err)
				}
			}
			retry, delay = time.After(delay), min(2*delay, lastRetry)
		}
		report(nil)
		select {
		case <-crd.touched:
			delay = firstRetry
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// watchKind returns an error if the kind cannot be loaded, and nil once it has
// been loaded and has gone again.
func (s *Source) watchKind(ctx context.Context, crd *followedCRD, loaded func()) error {
	running, err := crd.feed.start(ctx)
	if err != nil {
		return err
	}
	defer running.stop()
	crd.unserved.Store(false)
	crd.loaded.Store(true)
	s.operator.refresh()
	s.log.Debug("watching", "kind", crd.kind.Name)
	loaded()
	for crd.installed.Load() {
		select {
		case <-crd.touched:
		case <-running.unserved:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	s.log.Info("CRD removed", "kind", crd.kind.Name)
	return nil
}

// forget drops what a stopped feed has left in memory.
func (s *Source) forget(crd *followedCRD) {
	crd.loaded.Store(false)
	for _, key := range s.objects.dropKind(crd.kind.Name) {
		s.changed(key)
	}
	s.operator.dropKind(crd.kind)
}
