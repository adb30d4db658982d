package engine

import (
	"maps"
	"slices"
	"time"
)

// reviewLastWrite judges from the plan whether the last write took. It may end
// the pass to let reads catch up, ask for a read, or mark fields as stuck, so
// that nothing is ever sent in a loop.
func (p *pass) reviewLastWrite(plan Plan) {
	p.keepStuck(plan)
	if p.record.Write == nil {
		return
	}
	w := *p.record.Write
	settling := time.Since(w.At) < p.claim.Settle
	if plan.Action == Create {
		if settling && w.Action == Create && (p.suspicion == nil || !p.suspicion.deleted) {
			p.awaitSettling(w.At)
			return
		}
		p.record.Write = nil
		return
	}

	for _, change := range plan.Changes {
		before, sent := w.before[change.Path]
		switch {
		case !sent || w.Hash != p.claim.Hash:
		case p.origin == fromWrite:
			p.markStuck(change)
		case before != DigestOf(change.Live) || p.overwritten(w, plan):
			// It has moved since, so it is not the write that failed.
		case settling:
			w.lagged, p.record.Write = true, &w
			p.awaitSettling(w.At)
			return
		case w.lagged && (!p.record.Seen || !p.unedited(change.Path)):
			// A value that once held and is gone again has been undone by
			// another writer. Any other does not stick.
			p.markStuck(change)
		}
	}

	switch {
	case p.origin == fromRead:
		p.record.Write = nil
	case w.Action == Create:
		// Its answer is trusted. Only the time is kept, for a 404 that may follow.
		p.record.Write = &write{Action: Create, At: w.At}
	default:
		w.answered, p.record.Write = plan.Revision, &w
		p.origin = unread // Ready waits for a read to agree with the answer
	}
}

// overwritten reports evidence that somebody else has written since.
func (p *pass) overwritten(w write, plan Plan) bool {
	revised := w.answered != "" && plan.Revision != w.answered && plan.Revision != w.prior
	return revised || p.suspicion != nil && p.suspicion.actor != "" && p.suspicion.changed.After(w.At)
}

func (p *pass) awaitSettling(since time.Time) {
	o := p.waiting("Waiting for the change to show")
	o.after = min(max(time.Since(since)/2, minReadGap), time.Until(since.Add(p.claim.Settle))+time.Millisecond)
	p.end(o)
}

func (p *pass) stuckDigest(change Change) Digest {
	return DigestOf(p.claim.Hash, change.Live, change.Wanted)
}

func (p *pass) markStuck(change Change) {
	p.record.Stuck = maps.Clone(p.record.Stuck)
	put(&p.record.Stuck, change.Path, p.stuckDigest(change))
}

// keepStuck forgets the stuck fields whose spec or live value has changed since.
func (p *pass) keepStuck(plan Plan) {
	var kept map[Path]Digest
	for path, digest := range p.record.Stuck {
		same := func(change Change) bool { return change.Path == path && p.stuckDigest(change) == digest }
		if plan.Action != Create && slices.ContainsFunc(plan.Changes, same) {
			put(&kept, path, digest)
		}
	}
	p.record.Stuck = kept
}
