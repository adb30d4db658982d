package cluster

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/holdfast-gcp/holdfast/engine"
)

// store holds the newest known snapshot of each object. Only the watch adds and
// removes keys. The answer to a call can put an object ahead of the watch, and
// the watch is then ignored until it has caught up.
type store struct {
	mu      sync.RWMutex
	entries map[engine.Key]storeEntry
}

type storeEntry struct {
	*snapshot
	// ahead is set until the watch has delivered this version. Versions are not
	// compared otherwise, since they go back when etcd is restored.
	ahead bool
	// released is set once the last finalizer has been taken off a deleted object.
	released bool
}

func newStore() *store { return &store{entries: map[engine.Key]storeEntry{}} }

func older(a, b *snapshot) bool {
	order, err := resourceversion.CompareResourceVersion(a.Version, b.Version)
	return err == nil && order < 0
}

func (s *store) get(key engine.Key) (*snapshot, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	entry, found := s.entries[key]
	return entry.snapshot, found && !entry.released
}

// watched takes an event of the watch.
func (s *store) watched(obj *snapshot, exists bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held, found := s.entries[obj.Key]
	switch {
	case !exists:
		delete(s.entries, obj.Key)
	case found && held.UID == obj.UID && (held.released || held.ahead && older(obj, held.snapshot)):
	default:
		s.entries[obj.Key] = storeEntry{snapshot: obj}
	}
}

// answered takes the API server's answer to a read or a write.
func (s *store) answered(obj *snapshot, released bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held, found := s.entries[obj.Key]; found && held.UID == obj.UID && !held.released && (released || older(held.snapshot, obj)) {
		s.entries[obj.Key] = storeEntry{snapshot: obj, ahead: true, released: released}
	}
}

func (s *store) dropKind(kind string) (dropped []engine.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.entries {
		if key.Kind == kind {
			delete(s.entries, key)
			dropped = append(dropped, key)
		}
	}
	return dropped
}

// anyFinalized reports whether an object in the namespace still needs a controller.
func (s *store) anyFinalized(namespace string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for key, entry := range s.entries {
		if key.Namespace == namespace && !entry.released && entry.Finalized() {
			return true
		}
	}
	return false
}
