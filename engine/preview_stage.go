package engine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// stage is the Source of a rehearsal: the objects as they were at the start,
// with every write kept in memory.
type stage struct{ r *rehearsal }

func (s stage) Start(ctx context.Context, changed func(Key)) error {
	r := s.r
	var mu sync.Mutex
	var keys []Key
	err := r.base.Start(ctx, func(key Key) {
		mu.Lock()
		defer mu.Unlock()
		keys = append(keys, key)
	})
	if err != nil {
		return err
	}
	mu.Lock()
	loaded := slices.Clone(keys)
	mu.Unlock()

	// No write of an earlier run is waited for: a read tells what came of it.
	r.e.startedAt = time.Time{}
	clear(r.e.tenures) // a preview takes no turn, so it ends none
	for key, saved := range r.e.unseen {
		saved.Write, saved.Repeats = nil, nil
		r.e.unseen[key] = saved
	}
	for _, key := range loaded {
		if obj, exists := r.base.Get(key); exists && r.roles[key] == nil {
			r.order, r.roles[key] = append(r.order, key), &role{index: len(r.order), given: obj, current: obj}
		}
	}
	for _, key := range r.order {
		changed(key)
	}
	return nil
}

func (s stage) Get(key Key) (*Object, bool) {
	s.r.mu.Lock()
	defer s.r.mu.Unlock()
	if role := s.r.roles[key]; role != nil {
		return role.current, true
	}
	return nil, false
}

func (s stage) Tenant(namespace string) (Tenant, bool) {
	tenant, known := s.r.base.Tenant(namespace)
	tenant.Paused, tenant.Tenure = false, ""
	return tenant, known
}

func (s stage) Secret(ctx context.Context, namespace, name string) (Secret, error) {
	return s.r.base.Secret(ctx, namespace, name)
}

func (s stage) Confirm(ctx context.Context, obj *Object) (*Object, bool, error) {
	_, uninstalling, err := s.r.base.Confirm(ctx, s.r.roles[obj.Key].given)
	current, _ := s.Get(obj.Key)
	return current, uninstalling, err
}

func (s stage) Amend(_ context.Context, obj *Object, change Amendment) (*Object, error) {
	amend := func(obj *Object) *Object {
		next := *obj
		next.Annotations = maps.Clone(next.Annotations)
		for key, value := range change.Annotations {
			switch {
			case value == "":
				delete(next.Annotations, key)
			case key != creatingAnnotation && key != underwayAnnotation: // no write follows
				put(&next.Annotations, key, value)
			}
		}
		if change.Finalizers != nil {
			next.Finalizers = change.Finalizers
		}
		return &next
	}
	role, e := s.r.roles[obj.Key], s.r.e
	e.mu.Lock()
	s.r.update(func() { role.current = amend(role.current) })
	if t := e.objects[obj.Key]; !obj.Deleting {
		t.object = amend(t.object) // so that a pin does not cost a second read
	}
	e.mu.Unlock()
	if obj.Deleting {
		e.changed(obj.Key)
	}
	return amend(obj), nil
}

func (s stage) Report(_ context.Context, obj *Object, condition Condition, status JSON) (*Object, error) {
	// In one step with the wake, or a dependent that saw it early would read twice.
	s.r.e.mu.Lock()
	defer s.r.e.mu.Unlock()
	var next Object
	s.r.update(func() {
		role := s.r.roles[obj.Key]
		next = *role.current
		next.Condition, next.Status = condition, status
		role.current = &next
	})
	s.r.e.noteChange(obj.Key)
	return &next, nil
}

func (s stage) Announce(obj *Object, event Event) {
	role := s.r.roles[obj.Key]
	s.r.update(func() { role.events = append(role.events, event) })
}

func (stage) Publish(context.Context, *Object, Output) error { return nil }

// readOnlyLedger drops every write.
type readOnlyLedger struct{ ledger Ledger }

func (l readOnlyLedger) Each(table Table, visit func(string, []byte) error) error {
	return l.ledger.Each(table, visit)
}

func (readOnlyLedger) Put(Table, string, []byte)  {}
func (readOnlyLedger) Delete(Table, string)       {}
func (readOnlyLedger) AddDrift(Drift)             {}
func (readOnlyLedger) Sync(context.Context) error { return nil }
