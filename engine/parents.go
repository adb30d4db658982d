package engine

import "maps"

// parentLock serialises the passes that touch one cloud resource. Nobody blocks
// on it: a pass that finds it taken ends, and is woken.
type parentLock struct {
	held bool
	// operations are those in progress on the resource, by the object that polls.
	operations map[Key]Operation
	waiting    map[Key]priority
}

func (e *Engine) parentLock(parent Name) *parentLock {
	if e.parents[parent] == nil {
		e.parents[parent] = new(parentLock)
	}
	return e.parents[parent]
}

// lockParent takes the lock for the passes that may go ahead, and ends the rest.
func (e *Engine) lockParent(parent Name, passes []*pass) (locked bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	lock := e.parentLock(parent)
	for _, p := range passes {
		switch {
		case lock.held:
			p.end(outcome{})
		case len(lock.operations) > 0 && p.record.operation() == "":
			p.end(p.waiting("Waiting for another operation on %s", parent))
		default:
			locked = true
			continue
		}
		put(&lock.waiting, p.object.Key, min(p.priority, priorityResume))
	}
	lock.held = lock.held || locked
	return locked
}

// unlockParent releases the lock, except to the operations that the passes leave running.
func (e *Engine) unlockParent(parent Name, passes []*pass, ended map[Operation]bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	lock := e.parentLock(parent)
	maps.DeleteFunc(lock.operations, func(_ Key, operation Operation) bool { return ended[operation] })
	for _, p := range passes {
		if !p.forgotten() {
			e.setOperation(p.tracked, parent, p.record.operation())
		}
	}
	lock.held = false
	e.wakeIfFree(parent)
}

// setOperation records which operation the object has in progress, if any.
func (e *Engine) setOperation(t *tracked, parent Name, operation Operation) {
	if operation != "" {
		put(&e.parentLock(parent).operations, t.object.Key, operation)
		t.parent = parent
	} else if t.parent != "" {
		delete(e.parentLock(t.parent).operations, t.object.Key)
		e.wakeIfFree(t.parent)
		t.parent = ""
	}
}

func (e *Engine) wakeIfFree(parent Name) {
	lock := e.parentLock(parent)
	if lock.held {
		return
	}
	for key, p := range lock.waiting {
		if _, polls := lock.operations[key]; polls || len(lock.operations) == 0 {
			e.wake(p, key)
			delete(lock.waiting, key)
		}
	}
	if len(lock.operations) == 0 {
		delete(e.parents, parent)
	}
}
