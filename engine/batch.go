package engine

import (
	"context"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	largestBatch = 500
	// batchConcurrency bounds a batch's simultaneous calls to Kubernetes.
	batchConcurrency = 16
	// batchLinger keeps an idle worker from taking a batch at its first member,
	// whose operation all the others would then wait for.
	batchLinger = 20 * time.Millisecond
)

// join hands a prepared pass to the batch of its parent. The batch goes to the
// back of the queue, so that the siblings that are waiting get to join it.
func (e *Engine) join(p *pass) {
	batch := task{
		kind:  batchTask,
		key:   Key{Namespace: p.tenant.Principal.Namespace + "/" + p.tenant.Principal.ServiceAccount},
		group: string(DigestOf(p.parent(), p.tenant.Principal, p.cohort)),
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.batches[batch] = append(e.batches[batch], p)
	if p.priority == priorityDrift {
		e.queue.add(batch, p.priority)
	} else {
		e.queue.addAfter(batch, p.priority, batchLinger)
	}
}

// withinLimit leaves the writers that one call cannot carry to a later batch.
func withinLimit(writers []*pass) []*pass {
	most := writers[0].claim.MostMerged
	if most == 0 || len(writers) <= most {
		return writers
	}
	for _, p := range writers[most:] {
		p.end(outcome{again: true})
	}
	return writers[:most]
}

func (e *Engine) runBatch(ctx context.Context, batch task) {
	defer e.queue.done(batch)
	e.mu.Lock()
	passes := e.batches[batch]
	delete(e.batches, batch)
	if len(passes) > largestBatch {
		e.batches[batch] = slices.Clone(passes[largestBatch:])
		e.queue.add(batch, passes[largestBatch].priority)
		passes = passes[:largestBatch]
	}
	e.mu.Unlock()
	if len(passes) == 0 {
		return
	}

	pooled := passes[0].wallet
	for _, p := range passes[1:] {
		pooled.absorb(p.wallet)
		p.wallet = pooled
	}
	ctx = pooled.attach(ctx)
	e.converge(ctx, passes)
	e.conclude(ctx, passes...)
}

// split has the two halves of a refused batch try apart, so that the member at
// fault soon fails alone.
func split(passes []*pass) {
	for i, p := range passes {
		p.cohort += strconv.Itoa(2 * i / len(passes))
		p.end(outcome{again: true})
	}
}

// mayBeOneMembersFault reports whether a smaller batch could fare better.
func mayBeOneMembersFault(err error) bool {
	class := ClassOf(err)
	return class == Invalid || class == Premature || class == Denied
}

// each visits the passes concurrently.
func each(passes []*pass, visit func(*pass)) {
	if len(passes) == 1 {
		visit(passes[0])
		return
	}
	var group errgroup.Group
	group.SetLimit(batchConcurrency)
	for _, p := range passes {
		group.Go(func() error {
			visit(p)
			return nil
		})
	}
	_ = group.Wait() // visits report through their passes
}

// unended returns the passes that go on and meet the condition.
func unended(passes []*pass, condition func(*pass) bool) []*pass {
	return slices.DeleteFunc(slices.Clone(passes), func(p *pass) bool { return p.ended() || !condition(p) })
}

func always(*pass) bool { return true }
