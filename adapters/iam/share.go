package iam

import (
	"context"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// share is what the objects of one kind have of a policy.
type share struct {
	// grants and logs are the spec fields under which changes to each are reported.
	grants, logs engine.Path
	// wants returns the entries that a resolved spec asks for.
	wants func(spec driver.JSON) []entry
	// governs, if set, recognises the entries that may be there only if some
	// object asks for them.
	governs func(spec driver.JSON, e entry) bool
	// guarded shares are kept from locking anyone out.
	guarded bool
}

// shareOf lets one write serve objects of several kinds.
func shareOf(r *driver.Resource) share {
	return map[string]share{
		"IAMAuditConfig": auditShare, "IAMPartialPolicy": partialShare, "IAMPolicy": wholeShare, "IAMPolicyMember": memberShare,
	}[r.Object.Kind]
}

var policyTarget = driver.Field{Local: true, Ref: driver.AnyKind, Required: true, Immutable: true}

func (s share) pathOf(e entry) engine.Path {
	if e.isGrant() {
		return s.grants
	}
	return s.logs
}

func (s share) paths() []engine.Path {
	return slices.DeleteFunc([]engine.Path{s.grants, s.logs}, func(path engine.Path) bool { return path == "" })
}

func (s share) under(path engine.Path, entries []entry) []entry {
	return filter(entries, func(e entry) bool { return s.pathOf(e) == path })
}

// wanted is empty for an object that is being deleted.
func (s share) wanted(r *driver.Resource) []entry {
	if r.Local == nil || r.Goal == engine.Remove {
		return nil
	}
	return s.wants(r.Local)
}

func claimShare(r *driver.Resource, claim *engine.Claim) {
	claim.Shared = true
	if r.Local == nil {
		return
	}
	s := shareOf(r)
	wanted := s.wants(r.Local)
	claim.Parts, claim.Fields = partsOf(wanted), map[engine.Path]engine.Digest{}
	for _, path := range s.paths() {
		// An empty list governs what an omitted one may not.
		claim.Fields[path] = engine.DigestOf(partsOf(s.under(path, wanted)), r.Local[string(path[len("spec."):])] == nil)
	}
	claim.Hash = engine.DigestOf(claim.Fields)
}

// edit returns what the object would change in the live policy.
func (s share) edit(r *driver.Resource, live []entry) edit {
	wanted := s.wanted(r)
	// Remnants can be kept but not made.
	present := setOf(live)
	missing := filter(wanted, func(e entry) bool { return !present.has(e) && !e.isRemnant() })

	own, released, added := setOf(wanted), setOf(entriesOf(r.Terms.Release)), setOf(missing)
	claimed := func(e entry) bool { return r.Terms.Claimed != nil && r.Terms.Claimed(e.part()) }
	unwanted := filter(live, func(e entry) bool {
		switch original := e.original(); {
		case own.has(e):
			return false
		case released.has(e) || released.has(original) || added.has(original):
			return !claimed(e)
		}
		return r.Goal == engine.Enforce && s.governs != nil && s.governs(r.Local, e) && !claimed(e) && !claimed(e.original())
	})

	managed := func(e entry) bool {
		overlaps := func(left engine.Path) bool { return left.Covers(s.pathOf(e)) || s.pathOf(e).Covers(left) }
		return !slices.ContainsFunc(r.Terms.Leave, overlaps)
	}
	return edit{add: filter(missing, managed), remove: filter(unwanted, managed)}
}

// planShare shows as Live what would be taken out, and as Wanted what would be put in.
func planShare(ctx context.Context, r *driver.Resource, plan *engine.Plan) error {
	if r.Goal == engine.Observe {
		return nil
	}
	s, live := shareOf(r), entriesIn(r.Live)
	own := s.edit(r, live)
	for _, path := range s.paths() {
		change := engine.Change{Path: path}
		if removed := s.under(path, own.remove); len(removed) > 0 {
			change.Live = summary(removed)
		}
		if added := s.under(path, own.add); len(added) > 0 {
			change.Wanted = summary(added)
		}
		if change.Live != nil || change.Wanted != nil {
			plan.Action, plan.Changes, plan.Next = engine.Update, append(plan.Changes, change), append(plan.Next, path)
		}
	}
	if plan.Action != engine.None && r.Goal == engine.Remove {
		plan.Action = engine.Delete
	}
	if plan.Revokes = len(own.remove) > 0; plan.Revokes && s.guarded {
		return refuseLockout(ctx, r, own.remove, own.on(live))
	}
	return nil
}

// policyBatch reads a policy once for all the objects on it, and writes all their
// changes at once, under the etag of that read.
var policyBatch = &driver.Batch{Read: driver.ReadPolicies, Write: writePolicy}

func writePolicy(ctx context.Context, batch []*driver.Resource) (driver.Result, error) {
	live := entriesIn(batch[0].Live)
	var merged edit
	edits := make([]edit, len(batch))
	for i, r := range batch {
		edits[i] = shareOf(r).edit(r, live)
		merged.add, merged.remove = append(merged.add, edits[i].add...), append(merged.remove, edits[i].remove...)
	}
	// Edits that are each harmless may together leave nobody.
	after := merged.on(live)
	for i, r := range batch {
		if shareOf(r).guarded {
			if err := refuseLockout(ctx, r, edits[i].remove, after); err != nil {
				return driver.Result{}, err
			}
		}
	}
	return batch[0].SetPolicy(ctx, merged.rewrite(batch[0].Live))
}
