package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"
)

// beginWrite records the due step before the cloud hears of it.
func (p *pass) beginWrite(merged bool) Step {
	step := *p.step
	w := &write{Action: step.Plan.Action, At: time.Now(), Hash: p.claim.Hash, Parent: p.parent(), Merged: merged, prior: step.Plan.Revision}
	for _, change := range step.Plan.Changes {
		if !slices.Contains(step.Plan.Next, change.Path) {
			continue
		}
		if version, writeOnly := p.claim.WriteOnly[change.Path]; writeOnly {
			put(&w.WriteOnly, change.Path, version)
		} else {
			put(&w.before, change.Path, DigestOf(change.Live))
		}
	}
	if p.record.Attempt == "" {
		p.record.Attempt = rand.Text()
	}
	p.record.Write, p.record.Settled, step.Attempt = w, "", p.record.Attempt
	p.save()
	return step
}

func (p *pass) writeFailed(ctx context.Context, err error) {
	_, unsent := errors.AsType[*overBudget](err)
	class := ClassOf(err)
	mayHaveHappened := !unsent && class == Transient
	w := p.record.Write
	switch {
	case w != nil && w.Action == Create && (mayHaveHappened || class == Stale):
		// It may exist and not show yet, which neither a retry nor a deletion
		// must take for absence.
		p.record.Write = &write{Action: Create, At: time.Now()}
	case unsent || !mayHaveHappened:
		p.record.Write = nil
		if w == nil || w.Action == Create {
			p.dropCreateIntent(ctx)
		}
	default:
		p.record.Write = nil
	}
	if !mayHaveHappened && !unsent {
		p.record.Attempt = ""
	}
	if class == NotFound && w != nil && w.Action == Delete && !p.claim.Shared {
		p.end(outcome{again: true}) // the next read confirms that it is gone
		return
	}
	p.end(p.failed(err))
}

func (p *pass) writeAccepted(receipt Receipt) {
	w := *p.record.Write
	w.Operation, w.More = receipt.Operation, receipt.More
	p.record.Write, p.record.Attempt = &w, ""
	p.step, p.origin, p.wrote = nil, unread, true
	p.declare(true)
	p.e.log.Info(string(w.Action), "object", p.object.Key, "resource", p.claim.Name, "fields", slices.Sorted(maps.Keys(w.before)))
	if p.e.wrote != nil && w.Action != FollowUp {
		p.e.wrote(p.object.Key)
	}
}

// writeEnded takes in a write that has finished, at once or as an operation.
func (p *pass) writeEnded(ctx context.Context, receipt Receipt) {
	w := *p.record.Write
	w.Operation, w.At = "", time.Now()
	p.record.Write = &w
	p.countRepeats(w)
	complete := !w.More && !receipt.More

	switch {
	case w.Action == Delete && complete:
		p.release(ctx)
		return
	case w.Action == FollowUp && complete:
		p.ok(p.amend(ctx, Amendment{Annotations: map[string]string{creatingAnnotation: ""}}))
	case w.Action == Create:
		p.record.Seen = false
		if p.claim.Name == "" && receipt.Name != "" {
			if p.claim.Secret != "" && len(receipt.Secrets) > 0 {
				p.keepAnswer(&answer{receipt.Name, receipt.Secrets})
			}
			if p.takeName(ctx, receipt.Name); !p.ended() {
				p.storeSecret(ctx)
			}
		}
		if p.record.Hash != "" {
			p.e.suspectDependents(p.object.Key)
		}
	}
	if !p.ended() && len(w.WriteOnly) > 0 {
		p.ok(p.recordWriteOnly(ctx, w.WriteOnly))
	}
}

// suspectDependents re-reads what was built on a resource that has been made anew.
func (e *Engine) suspectDependents(key Key) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, dependent := range e.dependents.find(key) {
		e.suspect(e.objects[dependent], &suspicion{noticed: time.Now()}, priorityDrift)
	}
}
