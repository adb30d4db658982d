package cluster

import (
	"context"
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/holdfast-gcp/holdfast/engine"
)

// secrets watches the version of every Secret, and holds the contents of only
// those that were asked for.
type secrets struct {
	source   *Source
	versions *lazyFeed

	mu sync.Mutex
	// asked holds the zero value for a Secret that is missing or has changed.
	asked map[engine.Key]engine.Secret
}

func newSecrets(source *Source) *secrets {
	s := &secrets{source: source, asked: map[engine.Key]engine.Secret{}}
	s.versions = source.newLazyFeed("secrets", "", s.watched)
	return s
}

func (s *secrets) watched(obj *stub, exists bool) {
	key := engine.SecretKey(obj.namespace, obj.name)
	s.mu.Lock()
	held, asked := s.asked[key]
	stale := asked && (!exists || held.Version != obj.version)
	if stale {
		s.asked[key] = engine.Secret{}
	}
	s.mu.Unlock()
	if stale {
		s.source.changed(key)
	}
}

// Secret reads a Secret once for each version. The caller must not change it.
func (s *Source) Secret(ctx context.Context, namespace, name string) (engine.Secret, error) {
	return s.secrets.get(ctx, engine.SecretKey(namespace, name))
}

func (s *secrets) get(ctx context.Context, key engine.Key) (engine.Secret, error) {
	if err := s.versions.start(ctx); err != nil {
		return engine.Secret{}, err
	}
	// Ask before looking, so that no change falls between the two.
	s.mu.Lock()
	held := s.asked[key]
	s.asked[key] = held
	s.mu.Unlock()
	if held.Version != "" && held.Version == s.versions.version(key.Namespace, key.Name) {
		return held, nil
	}
	live, err := s.source.core.Secrets(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return engine.Secret{}, engine.ErrGone
	}
	if err != nil {
		return engine.Secret{}, fmt.Errorf("reading %s: %w", key, err)
	}
	held = engine.Secret{Version: live.ResourceVersion, Data: live.Data}
	s.mu.Lock()
	s.asked[key] = held
	s.mu.Unlock()
	return held, nil
}
