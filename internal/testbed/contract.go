package testbed

import (
	"context"
	"maps"

	"github.com/holdfast-gcp/holdfast/engine"
)

// Start implements engine.Source.
func (s *Source) Start(ctx context.Context, changed func(engine.Key)) error {
	s.mu.Lock()
	s.changed = func(key engine.Key) {
		if ctx.Err() == nil {
			changed(key)
		}
	}
	s.mu.Unlock()
	for _, key := range s.Keys() {
		changed(key)
	}
	return nil
}

// Get implements engine.Source.
func (s *Source) Get(key engine.Key) (*engine.Object, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	obj, exists := s.objects[key]
	return obj, exists
}

// Tenant implements engine.Source.
func (s *Source) Tenant(namespace string) (engine.Tenant, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tenant, set := s.tenants[namespace]; set {
		return tenant, true
	}
	return engine.Tenant{Annotations: map[string]string{"cnrm.cloud.google.com/project-id": Project}}, true
}

// Secret implements engine.Source. It finds those that were published, too.
func (s *Source) Secret(_ context.Context, namespace, name string) (engine.Secret, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if secret, exists := s.secrets[engine.SecretKey(namespace, name)]; exists {
		return secret, nil
	}
	output := s.published[name]
	if !output.Secret {
		return engine.Secret{}, engine.ErrGone
	}
	secret := engine.Secret{Version: string(engine.DigestOf(output)), Data: map[string][]byte{}}
	for key, value := range output.Data {
		secret.Data[key] = []byte(value)
	}
	return secret, nil
}

// Confirm implements engine.Source.
func (s *Source) Confirm(_ context.Context, obj *engine.Object) (*engine.Object, bool, error) {
	if current, exists := s.Get(obj.Key); exists {
		return current, false, nil
	}
	return nil, false, engine.ErrGone
}

// Amend implements engine.Source.
func (s *Source) Amend(_ context.Context, obj *engine.Object, change engine.Amendment) (*engine.Object, error) {
	if err := s.refusal(change); err != nil {
		return nil, err
	}
	return s.write(obj, true, func(next *engine.Object) {
		for key, value := range change.Annotations {
			next.Annotations = with(next.Annotations, key, value)
		}
		if len(change.Annotations) > 0 {
			maps.DeleteFunc(next.Annotations, func(key, value string) bool {
				_, amended := change.Annotations[key]
				return amended && value == ""
			})
		}
		if change.Finalizers != nil {
			next.Finalizers = change.Finalizers
		}
		if change.ResourceID != "" {
			next.Spec, next.Generation = with[any](next.Spec, "resourceID", change.ResourceID), next.Generation+1
		}
	})
}

// Report implements engine.Source.
func (s *Source) Report(_ context.Context, obj *engine.Object, condition engine.Condition, status engine.JSON) (*engine.Object, error) {
	return s.write(obj, false, func(next *engine.Object) { next.Condition, next.Status = condition, status })
}

func (s *Source) write(obj *engine.Object, versioned bool, edit func(*engine.Object)) (written *engine.Object, err error) {
	written = s.update(obj.Key, func(next *engine.Object) *engine.Object {
		s.writes++
		switch {
		case next == nil || next.UID != obj.UID:
			err = engine.ErrGone
		case versioned && next.Version != obj.Version:
			err = engine.ErrChanged
		default:
			edit(next)
			return next
		}
		return nil
	})
	return written, err
}

// Announce implements engine.Source.
func (s *Source) Announce(obj *engine.Object, event engine.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes++
	s.events[obj.Key] = append(s.events[obj.Key], event)
}

// Publish implements engine.Source.
func (s *Source) Publish(_ context.Context, _ *engine.Object, output engine.Output) error {
	if err := s.refusal(output); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.published[output.Name] = output
	return nil
}
