package engine

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Some creates answer with a secret that can never be read again. The order of
// writes makes each state that a crash can leave tell what to do next:
//
//  1. the Secret is made, empty, which proves that it can be written;
//  2. the intent to create goes on the object;
//  3. the resource is created, and its name pinned;
//  4. the Secret is filled;
//  5. the intent is removed.
//
// An intent beside an empty Secret therefore means that nobody has the secret,
// and that the resource is of no use to anyone.

// answer is what a create returned, kept in memory until the Secret has it.
type answer struct {
	name    Name
	secrets map[string]string
}

func (p *pass) keepAnswer(a *answer) {
	p.e.mu.Lock()
	defer p.e.mu.Unlock()
	p.tracked.answer = a
}

func (p *pass) keptAnswer() *answer {
	p.e.mu.Lock()
	defer p.e.mu.Unlock()
	return p.tracked.answer
}

func (p *pass) secretIsFilled(ctx context.Context) (bool, error) {
	secret, err := p.e.source.Secret(ctx, p.object.Namespace, p.claim.Secret)
	if errors.Is(err, ErrGone) {
		return false, nil
	}
	return len(secret.Data) > 0, err
}

// reserveSecret keeps a create from being made whose answer would have nowhere to go.
func (p *pass) reserveSecret(ctx context.Context, plan Plan) error {
	if plan.Action != Create || p.claim.Secret == "" {
		return nil
	}
	switch filled, err := p.secretIsFilled(ctx); {
	case err != nil:
		return err
	case filled:
		return Errorf(Invalid, "%s is not empty, and is never overwritten: delete it to have a new one made", SecretKey(p.object.Namespace, p.claim.Secret))
	}
	return p.e.source.Publish(ctx, p.object, Output{Secret: true, Name: p.claim.Secret})
}

// secretIsDue reports that the resource has been made, and its secret not seen stored.
func (p *pass) secretIsDue() bool { return p.claim.Secret != "" && p.claim.Name != "" && p.creating() }

// storeSecret finishes a create whose answer is at hand or stored already, and
// reports whether the pass goes on.
func (p *pass) storeSecret(ctx context.Context) bool {
	if !p.secretIsDue() {
		return true
	}
	if kept := p.keptAnswer(); kept != nil {
		if !p.ok(p.e.source.Publish(ctx, p.object, Output{Secret: true, Name: p.claim.Secret, Data: kept.secrets})) {
			return false
		}
	} else if filled, err := p.secretIsFilled(ctx); !filled {
		return p.ok(err)
	}
	if p.ok(p.amend(ctx, Amendment{Annotations: map[string]string{creatingAnnotation: ""}})) {
		p.keepAnswer(nil)
	}
	return !p.ended()
}

// discard deletes a resource whose secret was lost, and unpins the object so
// that it can make another.
func (p *pass) discard(ctx context.Context) {
	if unsettled := time.Until(p.object.CreateBegan().Add(p.claim.Settle)); p.live == nil && unsettled > 0 {
		o := p.waiting("Waiting to see whether an interrupted create went through")
		o.after = min(unsettled, 10*time.Second)
		p.end(o)
		return
	}
	if p.live != nil {
		step := Step{Target: p.target, Live: p.live, Plan: Plan{Action: Delete}}
		if _, err := contained(p.e, func() (Receipt, error) { return p.adapter.Write(ctx, []Step{step}) }); !p.ok(err) {
			return
		}
		p.announce(Event{Warning: true, Reason: reasonDiscarded, Message: fmt.Sprintf("Deleted %s, whose secret was lost before it could be stored", p.claim.Name)})
	}
	p.record.Write = nil
	p.startAfresh(ctx)
}

// startAfresh forgets a create that has left nothing behind.
func (p *pass) startAfresh(ctx context.Context) {
	if p.ok(p.amend(ctx, Amendment{Annotations: map[string]string{identityAnnotation: "", creatingAnnotation: ""}})) {
		o := p.waiting("Update in progress")
		o.retry = true
		p.end(o)
	}
}

// checkSecret keeps an object from being Ready without its Secret.
func (p *pass) checkSecret(ctx context.Context) error {
	if p.claim.Secret == "" || p.wrote {
		return nil
	}
	filled, err := p.secretIsFilled(ctx)
	if err == nil && !filled {
		err = fmt.Errorf("%s is gone or empty, and its content cannot be read again: restore it, or delete this object and apply it anew", SecretKey(p.object.Namespace, p.claim.Secret))
	}
	return err
}
