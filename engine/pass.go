package engine

import (
	"cmp"
	"context"
	"time"
)

// pass is one attempt to bring one object's resource in line. It holds the
// object's task from begin to conclude, so there is one at a time per object.
type pass struct {
	e        *Engine
	tracked  *tracked
	adapter  Adapter
	priority priority
	wallet   *wallet
	began    time.Time

	// Taken from tracked at the start, and handed back by conclude.
	record    record
	suspicion *suspicion
	edits     int
	cohort    string

	object    *Object
	tenant    Tenant
	settings  settings
	goal      Goal
	heldParts []Part
	// unready is a referent that is being used although it is not Ready.
	unready Key

	target Target
	claim  Claim
	// lookalikes are what exists already, where the server is to pick the name.
	lookalikes []Name

	live   JSON
	origin origin
	// step is the write that is due.
	step *Step
	// differs is set once the resource is known not to match; wrote, once the
	// cloud has accepted a write.
	differs, wrote bool

	outcome *outcome
}

// origin is where a pass's live state came from.
type origin int

const (
	unread origin = iota
	fromRead
	fromWrite
)

// runObject is a pass from start to end, unless it is merged into a batch.
func (e *Engine) runObject(ctx context.Context, t task, priority priority) {
	p := e.begin(t, priority)
	if p == nil {
		e.queue.done(t)
		return
	}
	ctx = p.wallet.attach(ctx)
	p.prepare(ctx)
	e.mu.Lock()
	if !p.forgotten() {
		delete(e.unexamined, t.key)
		if p.ended() {
			// It will not poll its operation for now, so nobody may wait for it to.
			e.setOperation(p.tracked, "", "")
		}
	}
	e.mu.Unlock()

	switch {
	case p.ended():
		e.conclude(ctx, p)
	case p.claim.Merged:
		e.join(p)
	default:
		e.converge(ctx, []*pass{p})
		e.conclude(ctx, p)
	}
}

func (e *Engine) begin(t task, priority priority) *pass {
	e.mu.Lock()
	defer e.mu.Unlock()
	priority = e.queue.cover(t, priority)
	wallet := e.budgets.open(t)
	tracked := e.objects[t.key]
	// The watch may not have brought our own last write yet. Get has it.
	current, exists := e.source.Get(t.key)
	if tracked == nil || !exists || current.UID != tracked.object.UID {
		return nil
	}
	p := e.passOver(tracked)
	p.object = current
	p.priority, p.wallet, p.began = priority, wallet, time.Now()
	p.suspicion, tracked.suspicion, tracked.readQueued = tracked.suspicion, nil, false
	return p
}

// passOver starts a pass without taking anything from tracked. The caller holds e.mu.
func (e *Engine) passOver(t *tracked) *pass {
	return &pass{
		e: e, tracked: t, adapter: e.adapters[t.object.Kind],
		object: t.object, record: t.record, edits: t.edits, cohort: t.cohort,
	}
}

func (p *pass) task() task { return task{key: p.object.Key} }

func (p *pass) end(o outcome) { p.outcome, p.step = &o, nil }

func (p *pass) ended() bool { return p.outcome != nil }

// ok ends the pass on an error, and reports whether it goes on.
func (p *pass) ok(err error) bool {
	if err != nil {
		p.end(p.failed(err))
	}
	return !p.ended()
}

// forgotten reports that the object went during the pass. The caller holds e.mu.
func (p *pass) forgotten() bool { return p.e.objects[p.object.Key] != p.tracked }

// parent is what the pass's cloud calls are serialised on.
func (p *pass) parent() Name { return cmp.Or(p.claim.Parent, p.claim.Name) }

// interval is the longest that drift may go unnoticed; 0 means that it is left alone.
func (p *pass) interval() time.Duration {
	return *cmp.Or(p.settings.interval, &p.claim.Interval)
}

// save hands the record to the ledger.
func (p *pass) save() {
	p.e.mu.Lock()
	defer p.e.mu.Unlock()
	p.record.Suspect = p.suspicion != nil || p.tracked.suspicion != nil
	p.e.store(p.tracked, p.record)
}

func (p *pass) announce(event Event) { p.e.source.Announce(p.object, event) }
