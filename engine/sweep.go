package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

// A sweep is due at sweepShare of the interval and urgent from overdueShare on,
// which leaves time for the repair within the interval.
const (
	sweepShare   = 0.85
	overdueShare = 0.05
	// forgottenAfter is when the schedule of a group that has no members is dropped.
	forgottenAfter = 30 * 24 * time.Hour
)

// sweepGroup is the schedule of the objects that one list call checks.
type sweepGroup struct {
	due      time.Time
	interval time.Duration
	// scheduled is unset for a group known only from the ledger.
	scheduled bool
}

func share(interval time.Duration, part float64) time.Duration {
	return time.Duration(float64(interval) * part)
}

func (e *Engine) loadSweeps() error {
	return e.ledger.Each(sweepTable, func(id string, value []byte) error {
		group := new(sweepGroup)
		_ = group.due.UnmarshalText(value) // a damaged time is long overdue
		if time.Since(group.due) > forgottenAfter && !group.due.IsZero() {
			e.ledger.Delete(sweepTable, id)
			group.due = time.Time{}
		}
		e.sweeps[id] = group
		return nil
	})
}

// sweepID names the pass's group. An object that no list covers is a group of its own.
func (p *pass) sweepID() string {
	scope := p.claim.Collection
	if scope == "" {
		scope = ledgerKey(p.object.Key)
	}
	return string(DigestOf(scope, p.tenant.Principal, p.interval()))
}

// joinSweep puts a resolved object in its group. The caller holds e.mu.
func (e *Engine) joinSweep(p *pass) {
	if e.once || p.interval() == 0 || p.goal == Remove {
		e.swept.set(p.object.Key)
		return
	}
	id := p.sweepID()
	e.swept.set(p.object.Key, id)
	group := e.sweeps[id]
	if group == nil {
		// A random start spreads the groups over the interval.
		group = &sweepGroup{interval: p.interval()}
		e.sweeps[id] = group
		e.setDue(id, group, time.Now().Add(share(p.interval(), sweepShare*(0.25+0.75*rand.Float64()))))
	}
	if !group.scheduled {
		group.interval, group.scheduled = p.interval(), true
		if latest := time.Now().Add(share(group.interval, sweepShare)); group.due.After(latest) {
			group.due = latest // the clock has been set back
		}
		e.scheduleSweep(task{kind: sweepTask, key: Key{Namespace: p.object.Namespace}, group: id}, group)
	}
}

func (e *Engine) setDue(id string, group *sweepGroup, due time.Time) {
	group.due = due
	e.ledger.Put(sweepTable, id, []byte(due.UTC().Format(time.RFC3339Nano)))
}

func (e *Engine) scheduleSweep(t task, group *sweepGroup) {
	// After a restart the group's other members need a moment to rejoin it.
	wait := max(time.Until(group.due), min(time.Second, share(group.interval, overdueShare)))
	e.queue.addAfter(t, prioritySweep, wait)
	e.queue.addAfter(t, priorityDrift, wait+share(group.interval, overdueShare))
}

func (e *Engine) runSweep(ctx context.Context, t task, priority priority) {
	defer e.queue.done(t)
	wallet := e.budgets.open(t)
	group, members := e.dueMembers(t)
	if len(members) == 0 {
		return
	}

	started := time.Now()
	differing, err := e.compareWithList(wallet.attach(ctx), t.group, members)
	if spent, ok := errors.AsType[*overBudget](err); ok {
		e.budgets.park(e.running, wallet, spent.quota, priority, t)
		return
	}
	if classified, ok := errors.AsType[*Error](err); ok && classified.Class == Throttled {
		e.budgets.shrink(classified.Quota)
	}
	if err != nil && !errors.Is(err, errNoList) {
		e.log.Warn("a list failed, so its objects are read one by one", "object", members[0].object.Key, "objects", len(members), "error", err)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	found := &suspicion{layer: Sweep, noticed: started}
	for _, p := range differing {
		switch {
		case p.forgotten():
		case err == nil:
			e.suspect(p.tracked, found, priorityDrift)
		default:
			e.suspect(p.tracked, found, priority)
			e.queue.addAfter(p.task(), priorityDrift, share(group.interval, overdueShare))
		}
	}
	e.setDue(t.group, group, started.Add(share(group.interval, sweepShare)))
	e.scheduleSweep(t, group)
}

// dueMembers returns an unstarted pass for each object of a group whose time has come.
func (e *Engine) dueMembers(t task) (group *sweepGroup, members []*pass) {
	e.mu.Lock()
	defer e.mu.Unlock()
	group = e.sweeps[t.group]
	keys := e.swept.find(t.group)
	switch {
	case group == nil:
	case len(keys) == 0:
		delete(e.sweeps, t.group)
		e.ledger.Delete(sweepTable, t.group)
	case time.Now().Before(group.due):
		e.scheduleSweep(t, group)
	default:
		for _, key := range keys {
			members = append(members, e.passOver(e.objects[key]))
		}
	}
	return group, members
}

var errNoList = errors.New("no list is worth making")

// compareWithList returns the members that need a read of their own: those that
// the list shows changed or lacks, or with an error, all of them.
func (e *Engine) compareWithList(ctx context.Context, id string, members []*pass) ([]*pass, error) {
	// Whatever keeps a member from resolving, its own pass has reported.
	members = unended(members, func(p *pass) bool {
		var known bool
		p.tenant, known = e.source.Tenant(p.object.Namespace)
		active := known && !p.tenant.Paused && p.tenant.Unmanaged == "" && !p.tenant.Excluded[p.object.Kind] && !p.object.Deleting
		return active && p.resolve(ctx) == nil && p.sweepID() == id
	})
	if len(members) < 2 {
		return members, errNoList
	}
	listed, err := contained(e, func() (map[Name]JSON, error) { return members[0].target.List(ctx) })
	if err != nil {
		return members, err
	}
	return unended(members, func(p *pass) bool {
		if p.live = listed[p.claim.Name]; p.live == nil {
			return true
		}
		terms, _, err := p.terms()
		if err != nil {
			return true
		}
		plan, err := p.plan(ctx, terms)
		return err != nil || fingerprint(plan) != p.record.Fingerprint
	}), nil
}
