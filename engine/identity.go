package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"
)

// amend writes to the object whatever of the change it lacks.
func (p *pass) amend(ctx context.Context, change Amendment) error {
	change.Annotations = maps.Clone(change.Annotations)
	maps.DeleteFunc(change.Annotations, func(key, value string) bool { return p.object.Annotations[key] == value })
	if len(change.Annotations) == 0 && change.Finalizers == nil && change.ResourceID == "" {
		return nil
	}
	amended, err := p.e.source.Amend(ctx, p.object, change)
	if err == nil {
		p.object = amended
	}
	return err
}

// pin binds the object to its resource before anything is written to that: the
// finalizer, the identity, and every part that it may come to hold, in one write.
func (p *pass) pin(ctx context.Context, annotations map[string]string) error {
	change := Amendment{Annotations: annotations}
	for key, value := range p.claim.Annotations {
		if _, set := p.object.Annotations[key]; !set {
			put(&change.Annotations, key, value)
		}
	}
	put(&change.Annotations, identityAnnotation, string(p.claim.Name))
	if !p.object.Deleting && !slices.Contains(p.object.Finalizers, finalizer) {
		change.Finalizers = append(slices.Clip(p.object.Finalizers), finalizer)
	}
	if id, _ := p.object.Spec["resourceID"].(string); id == "" && !p.object.Deleting {
		change.ResourceID = p.claim.ResourceID
	}
	if p.claim.Shared {
		p.heldParts = sortedParts(p.heldParts, p.claim.Parts)
		change.Annotations[partsAnnotation] = writeNote(p.heldParts)
	}
	if p.takingOver() && len(p.claim.WriteOnly) > 0 {
		change.Annotations[writeOnlyAnnotation] = writeNote(p.claim.WriteOnly)
	}

	first := p.object.Identity() == "" && p.claim.Name != ""
	err := p.amend(ctx, change)
	if setting := p.object.Annotations[stateIntoSpecAnnotation]; err == nil && first && (setting == "merge" || setting == "" && p.tenant.Merge) {
		p.announce(Event{Reason: reasonMergeIgnored, Message: "holdfast does not copy live values into the spec; those copied earlier are not enforced"})
	}
	return err
}

func sortedParts(lists ...[]Part) []Part {
	all := append([]Part{}, slices.Concat(lists...)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// takingOver reports that another controller has brought the object to where it is.
func (p *pass) takingOver() bool {
	return p.object.Identity() == "" && (p.object.Ready() || slices.Contains(p.object.Finalizers, defenderFinalizer) && p.object.Condition.Reason != "")
}

// appliedWriteOnly returns the versions of the write-only values last sent.
func (p *pass) appliedWriteOnly() (map[Path]string, error) {
	if p.takingOver() {
		return p.claim.WriteOnly, nil
	}
	return readNote[map[Path]string](p.object, writeOnlyAnnotation)
}

func (p *pass) recordWriteOnly(ctx context.Context, sent map[Path]string) error {
	applied, err := readNote[map[Path]string](p.object, writeOnlyAnnotation)
	if err != nil {
		return err
	}
	for path, version := range sent {
		put(&applied, path, version)
	}
	return p.amend(ctx, Amendment{Annotations: map[string]string{writeOnlyAnnotation: writeNote(applied)}})
}

// createIntent is put on the object before a create that a crash must not
// repeat or leave half done.
type createIntent struct {
	At time.Time `json:"at"`
	// Existing are the lookalikes that were there before, and so are not ours.
	Existing []Name `json:"existing,omitempty"`
}

func (p *pass) creating() bool { return p.object.Annotations[creatingAnnotation] != "" }

// dropCreateIntent follows a create that the cloud refused. If the intent cannot
// be removed it stays, which costs a search.
func (p *pass) dropCreateIntent(ctx context.Context) {
	if p.live == nil && p.claim.Name == "" {
		_ = p.amend(ctx, Amendment{Annotations: map[string]string{creatingAnnotation: ""}})
	}
}

// findName looks for the resource of an object whose id the server picks, and
// reports whether there is one to read. If not, the pass has ended or knows
// that there is none.
func (p *pass) findName(ctx context.Context) bool {
	if kept := p.keptAnswer(); kept != nil {
		p.takeName(ctx, kept.name)
		return !p.ended()
	}
	intent, err := readNote[*createIntent](p.object, creatingAnnotation)
	if !p.ok(err) {
		return false
	}
	found, err := contained(p.e, func() ([]Name, error) { return p.target.Lookalikes(ctx) })
	if !p.ok(err) {
		return false
	}
	p.lookalikes = slices.Clone(found)

	switch {
	case p.claim.AdoptsLookalike && (p.goal != Remove || intent != nil):
	case intent == nil:
		found = nil
	default:
		p.e.mu.Lock()
		found = slices.DeleteFunc(found, func(name Name) bool {
			return slices.Contains(intent.Existing, name) || len(p.e.rivalsOf(p.tracked, name)) > 0
		})
		p.e.mu.Unlock()
	}

	switch {
	case len(found) > 0 && p.claim.Secret != "":
		// Taking it would mean deleting it, and it may be somebody else's.
		p.ok(Errorf(Invalid, "a create was interrupted, and %v may be its result, whose secret nobody has: delete that, or if it is somebody else's, remove the annotation %s", found, creatingAnnotation))
	case len(found) > 1:
		p.ok(Errorf(Invalid, "a create was interrupted, and any of %v may be its result: set spec.resourceID to the right one", found))
	case len(found) == 1:
		p.takeName(ctx, found[0])
		return !p.ended()
	case intent != nil && time.Since(intent.At) < p.claim.Settle:
		o := p.waiting("Waiting to see whether an interrupted create went through")
		o.after = time.Until(intent.At.Add(p.claim.Settle))
		p.end(o)
	case intent != nil && p.claim.Secret != "":
		// Lookalikes may go by the intent's time, so the next needs a list of its own.
		p.startAfresh(ctx)
	default:
		p.live, p.origin = nil, fromRead
	}
	return false
}

// takeName makes the name that the server picked the object's identity.
func (p *pass) takeName(ctx context.Context, name Name) {
	original := p.object
	named := *original
	named.Annotations = maps.Clone(original.Annotations)
	put(&named.Annotations, identityAnnotation, string(name))
	p.object = &named
	err := p.resolveTarget(ctx)
	p.object = original
	if !p.ok(err) || p.goal == Observe {
		return
	}
	p.declare(true)

	var annotations map[string]string
	if !p.claim.FollowsUp && p.claim.Secret == "" {
		annotations = map[string]string{creatingAnnotation: ""}
	}
	if err = p.pin(ctx, annotations); errors.Is(err, ErrChanged) {
		// Worth one more try at once: the search that would follow can be ambiguous.
		if current, _, readErr := p.e.source.Confirm(ctx, p.object); readErr == nil && current.UID == p.object.UID {
			p.object = current
			p.ok(p.pin(ctx, annotations))
		}
	}
	p.ok(err)
}
