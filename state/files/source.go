package files

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/holdfast-gcp/holdfast/engine"
)

// Source is an engine.Source over manifests that were read once.
type Source struct {
	options Options
	changed atomic.Pointer[func(engine.Key)]

	// These are fixed once Load returns.
	order      []*slot
	slots      map[engine.Key]*slot
	namespaces map[string]map[string]string // annotations
	secrets    map[engine.Key]engine.Secret
}

var _ engine.Source = (*Source)(nil)

// slot holds the latest snapshot of one object.
type slot struct {
	origin  string
	current atomic.Pointer[engine.Object]

	writing sync.Mutex // orders writes, and guards what follows
	writes  int
	kept    amendments
}

func newSource(options Options) *Source {
	return &Source{
		options: options, slots: map[engine.Key]*slot{},
		namespaces: map[string]map[string]string{}, secrets: map[engine.Key]engine.Secret{},
	}
}

func (s *Source) add(obj *engine.Object, origin string) {
	sum := sha256.Sum256([]byte(obj.String()))
	obj.UID = fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	obj.Version, obj.Generation = "1", 1
	obj.Created = time.Unix(int64(len(s.order)), 0).UTC() // of two rivals, the earlier is the older
	added := &slot{origin: origin}
	added.current.Store(obj)
	s.order, s.slots[obj.Key] = append(s.order, added), added
}

// Objects returns the objects as they are now, in file order.
func (s *Source) Objects() []*engine.Object {
	objects := make([]*engine.Object, len(s.order))
	for i, slot := range s.order {
		objects[i] = slot.current.Load()
	}
	return objects
}

// Origin returns where an object is declared, as "file:line", or "".
func (s *Source) Origin(key engine.Key) string {
	if slot := s.slots[key]; slot != nil {
		return slot.origin
	}
	return ""
}

// Start passes every object to changed, and later each write to one.
func (s *Source) Start(ctx context.Context, changed func(engine.Key)) error {
	s.changed.Store(new(func(key engine.Key) {
		if ctx.Err() == nil {
			changed(key)
		}
	}))
	for _, obj := range s.Objects() {
		changed(obj.Key)
	}
	return nil
}

// Get returns an object.
func (s *Source) Get(key engine.Key) (*engine.Object, bool) {
	if slot := s.slots[key]; slot != nil {
		return slot.current.Load(), true
	}
	return nil, false
}

// Tenant answers for any namespace, declared or not, with the default credentials.
func (s *Source) Tenant(namespace string) (engine.Tenant, bool) {
	annotations := s.namespaces[namespace]
	if s.options.Project != "" && annotations[projectAnnotation] == "" {
		annotations = overlay(annotations, map[string]string{projectAnnotation: s.options.Project})
	}
	return engine.Tenant{Annotations: annotations}, true
}

// Secret returns a Secret of the manifests. Its version is the time at which
// its file was last changed, or stdin was read.
func (s *Source) Secret(_ context.Context, namespace, name string) (engine.Secret, error) {
	secret, found := s.secrets[engine.SecretKey(namespace, name)]
	if !found {
		return secret, engine.ErrGone
	}
	return secret, nil
}

// Confirm returns the object as it is now.
func (s *Source) Confirm(_ context.Context, obj *engine.Object) (*engine.Object, bool, error) {
	current, found := s.Get(obj.Key)
	if !found || current.UID != obj.UID {
		return nil, false, engine.ErrGone
	}
	return current, false, nil
}

// Report keeps the status in memory.
func (s *Source) Report(_ context.Context, obj *engine.Object, condition engine.Condition, status engine.JSON) (*engine.Object, error) {
	reported, err := s.write(obj, func(_ *slot, next *engine.Object) error {
		next.Condition, next.Status = condition, maps.Clone(status)
		return nil
	})
	if err == nil && s.options.OnReport != nil {
		s.options.OnReport(reported)
	}
	return reported, err
}

// Announce passes the event to Options.OnEvent.
func (s *Source) Announce(obj *engine.Object, event engine.Event) {
	if s.options.OnEvent != nil {
		s.options.OnEvent(obj, event)
	}
}

// Publish has nowhere to put an output. A ConfigMap only repeats the status,
// but a Secret may be the one copy of a key, so its loss is an error.
func (s *Source) Publish(_ context.Context, obj *engine.Object, output engine.Output) error {
	if output.Secret && !output.Retrievable {
		return engine.Errorf(engine.Invalid,
			"the Secret %s/%s cannot be kept without a cluster: manage this object with holdfast run", obj.Namespace, output.Name)
	}
	return nil
}

// write replaces an object with an edited copy, unless edit fails.
func (s *Source) write(obj *engine.Object, edit func(*slot, *engine.Object) error) (*engine.Object, error) {
	slot := s.slots[obj.Key]
	if slot == nil || slot.current.Load().UID != obj.UID {
		return nil, engine.ErrGone
	}
	slot.writing.Lock()
	next := *slot.current.Load()
	if err := edit(slot, &next); err != nil {
		slot.writing.Unlock()
		return nil, err
	}
	slot.writes++
	next.Version = strconv.Itoa(1 + slot.writes)
	slot.current.Store(&next)
	slot.writing.Unlock()
	if changed := s.changed.Load(); changed != nil {
		(*changed)(next.Key)
	}
	return &next, nil
}
