package engine

import (
	"maps"
	"reflect"
	"slices"
	"time"
)

// tracked is what the engine holds in memory about one object that it reconciles.
type tracked struct {
	// object is the snapshot that changed last saw.
	object *Object
	record record
	stake  stake
	// edits counts the changes that outdate a pass prepared before them.
	edits int
	// deletionSeen is the place of its deletion in the order of changes.
	deletionSeen int

	// suspicion is why the resource must be read, until a pass takes it.
	suspicion *suspicion
	// readQueued is set while a hint's pass has yet to begin.
	readQueued bool
	lastRead   time.Time
	// fruitless counts the reads in a row that led to no write.
	fruitless int
	lastDrift *Drift
	// lastActor is the latest outsider known to have changed the resource.
	lastActor string

	// next is nil unless a timer or a budget will bring the object back.
	next *appointment

	// answer is that of a create, while its Secret has yet to be filled.
	answer *answer

	// cohort separates the halves of a batch that the cloud refused.
	cohort string
	// parent is the one whose lock lists an operation of this object's.
	parent Name
}

// changed is told by the Source of every change to an object, Secret or tenant.
func (e *Engine) changed(key Key) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.noteChange(key)
}

// noteChange is changed for a caller that holds e.mu.
func (e *Engine) noteChange(key Key) {
	e.changes++
	adapter, reconciled := e.adapters[key.Kind]
	if !reconciled {
		e.outdateDependents(key)
		return
	}

	obj, exists := e.source.Get(key)
	t := e.objects[key]
	if t != nil && (!exists || t.object.UID != obj.UID) {
		e.forget(t)
		t = nil
	}
	if !exists {
		return
	}
	var before *Object
	if t == nil {
		t = e.track(obj)
	} else {
		before, t.object = t.object, obj
		e.noteOthersWrite(t, before)
	}

	if before == nil || !sameIntent(before, obj) {
		e.noteEdit(t, before, adapter)
	}
	if before == nil || obj.Ready() && (!before.Ready() || !reflect.DeepEqual(before.Status, obj.Status)) {
		e.outdateDependents(key)
	}
}

func (e *Engine) track(obj *Object) *tracked {
	t := &tracked{object: obj, record: record{UID: obj.UID}}
	if saved, found := e.unseen[obj.Key]; found && saved.UID == obj.UID {
		t.record = saved
		delete(e.unseen, obj.Key)
	}
	e.objects[obj.Key] = t
	e.unexamined[obj.Key] = e.changes
	if t.record.Suspect {
		t.suspicion = &suspicion{noticed: time.Now()}
	}
	if t.record.operation() != "" {
		e.setOperation(t, t.record.Write.Parent, t.record.operation())
	}
	e.listen(obj.Key, obj.Identity(), t.record.Aliases)
	e.restoreStake(t)
	return t
}

func (e *Engine) noteEdit(t *tracked, before *Object, adapter Adapter) {
	obj := t.object
	t.edits++
	references, _ := contained(e, func() ([]Key, error) { return adapter.References(obj), nil })
	e.wakeDeletingReferents(obj.Key)
	e.dependents.set(obj.Key, append(references, TenantKey(obj.Namespace))...)
	if obj.Deleting && t.deletionSeen == 0 {
		t.deletionSeen = e.changes
		e.wakeRivals(t)
	}
	if before != nil && before.Generation != obj.Generation {
		e.backoff.Forget(obj.Key)
	}

	switch {
	case before == nil && t.suspicion != nil:
		e.wake(priorityDrift, obj.Key)
	case before == nil && obj.Ready() && !obj.Deleting:
		e.wake(prioritySweep, obj.Key)
	default:
		e.wake(priorityEdit, obj.Key)
	}
}

// sameIntent reports whether two snapshots differ only in what passes write as
// they go. Waking for that would turn a failing object into a busy loop.
func sameIntent(a, b *Object) bool {
	userAnnotations := func(obj *Object) map[string]string {
		kept := maps.Clone(obj.Annotations)
		delete(kept, creatingAnnotation)
		delete(kept, partsAnnotation)
		return kept
	}
	statusErased := a.Condition.Reason != "" && b.Condition.Reason == ""
	return a.Generation == b.Generation && a.Deleting == b.Deleting && !statusErased &&
		slices.Equal(a.Finalizers, b.Finalizers) && maps.Equal(a.Labels, b.Labels) &&
		maps.Equal(userAnnotations(a), userAnnotations(b))
}

// outdateDependents wakes the objects that refer to key.
func (e *Engine) outdateDependents(key Key) {
	for _, dependent := range e.dependents.find(key) {
		t := e.objects[dependent]
		t.edits++
		if _, queued := e.unexamined[dependent]; queued {
			e.wake(prioritySweep, dependent) // keeps the priority that it has
		} else {
			e.wake(priorityResume, dependent)
		}
	}
}

// wakeDeletingReferents wakes what may be waiting for this object to let go of it.
func (e *Engine) wakeDeletingReferents(key Key) {
	for _, referent := range e.dependents.of(key) {
		if t := e.objects[referent]; t != nil && t.object.Deleting {
			e.wake(priorityResume, referent)
		}
	}
}

func (e *Engine) forget(t *tracked) {
	key := t.object.Key
	e.setStake(t, stake{})
	e.setOperation(t, "", "")
	e.wakeDeletingReferents(key)
	e.dependents.set(key)
	e.listeners.set(key)
	e.swept.set(key)
	delete(e.objects, key)
	delete(e.unexamined, key)
	delete(e.expected, key)
	e.backoff.Forget(key)
	e.ledger.Delete(objectTable, ledgerKey(key))
	e.outdateDependents(key)
}
