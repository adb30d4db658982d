package engine

import (
	"cmp"
	"context"
	"slices"
	"time"
)

const (
	// Hinted reads of one resource are at least minReadGap apart. After
	// freeReads that found nothing to do the gap doubles, up to maxReadGap.
	minReadGap = 100 * time.Millisecond
	maxReadGap = 3200 * time.Millisecond
	freeReads  = 4
	// attributionWindow is how long after a drift an audit entry may name its author.
	attributionWindow = 10 * time.Minute
)

// suspicion is the reason to read a resource: the hints since it was last dealt with.
type suspicion struct {
	layer   Layer
	actor   string
	deleted bool
	// noticed is the time of the first hint, changed that of the last change by actor.
	noticed, changed time.Time
}

// and returns what the two say together. Either may be nil.
func (s *suspicion) and(later *suspicion) *suspicion {
	if s == nil || later == nil {
		return cmp.Or(s, later)
	}
	both := *s
	both.layer = cmp.Or(s.layer, later.layer)
	both.deleted = s.deleted || later.deleted
	if later.actor != "" {
		both.actor, both.changed = later.actor, later.changed
	}
	return &both
}

// Notify has the objects that the hint concerns checked against the cloud, and
// returns how many there are. Once it has returned without error, a crash
// cannot lose that work.
func (e *Engine) Notify(ctx context.Context, hint Hint) (matched int, err error) {
	select {
	case <-e.started:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	s := &suspicion{layer: hint.Layer, actor: hint.Actor, deleted: hint.Deleted, noticed: hint.Published, changed: hint.Changed}
	if s.noticed.IsZero() {
		s.noticed = time.Now()
	}

	concerned := map[Key]bool{}
	e.mu.Lock()
	for _, name := range hint.Names {
		for _, key := range e.listeners.find(name) {
			concerned[key] = true
		}
	}
	for key := range concerned {
		e.attribute(e.objects[key], hint)
		e.suspect(e.objects[key], s, priorityDrift)
	}
	e.mu.Unlock()

	if len(concerned) == 0 {
		return 0, nil
	}
	return len(concerned), e.ledger.Sync(ctx)
}

// suspect has the object's resource read, in this process or the next.
func (e *Engine) suspect(t *tracked, s *suspicion, p priority) {
	t.suspicion = t.suspicion.and(s)
	marked := t.record
	marked.Suspect = true
	e.store(t, marked)
	if !t.readQueued {
		t.readQueued = p == priorityDrift
		e.queue.addAfter(task{key: t.object.Key}, p, time.Until(t.lastRead.Add(t.readGap())))
	}
}

func (t *tracked) readGap() time.Duration {
	return min(minReadGap<<min(max(0, t.fruitless-freeReads), 8), maxReadGap)
}

func (t *tracked) noteRead() {
	if time.Since(t.lastRead) > 2*maxReadGap {
		t.fruitless = 0
	}
	t.fruitless++
	t.lastRead = time.Now()
}

// listen sets the names by which hints find the object.
func (e *Engine) listen(key Key, name Name, aliases []Name) {
	if name != "" {
		aliases = append(slices.Clip(aliases), name)
	}
	e.listeners.set(key, aliases...)
}

// attribute names the author of a drift that a faster layer has already found.
func (e *Engine) attribute(t *tracked, hint Hint) {
	t.lastActor = cmp.Or(hint.Actor, t.lastActor)
	last := t.lastDrift
	if last == nil || last.Actor != "" || hint.Actor == "" {
		return
	}
	if hint.Changed.Before(last.Detected) && last.Detected.Sub(hint.Changed) < attributionWindow {
		named := *last
		named.Actor = hint.Actor
		t.lastDrift = &named
		e.ledger.AddDrift(named)
	}
}
