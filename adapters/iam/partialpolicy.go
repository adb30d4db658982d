package iam

import (
	"context"
	"fmt"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var partialPolicy = driver.Kind{
	Name:         "IAMPartialPolicy",
	PolicyOf:     "resourceRef",
	NoResourceID: true,
	Fields:       driver.Join(driver.Fields{"resourceRef": policyTarget}, listOf("bindings", roleFields, listOf("members", memberFields))),
	Status:       driver.Join(listOf("allBindings", bindingFields), listOf("lastAppliedBindings", bindingFields)),
	Hooks:        driver.Hooks{Prepare: resolveMembers, Held: lastApplied, Claim: claimShare, Plan: planPartialPolicy, Batch: policyBatch},
}

var partialShare = share{grants: "spec.bindings", wants: entriesIn}

// resolveMembers gives Local["bindings"] the shape that a policy's have.
func resolveMembers(_ context.Context, r *driver.Resource) error {
	for i, binding := range driver.Items(r.Local, "bindings") {
		var members []any
		for j, block := range driver.Items(binding, "members") {
			member, err := memberIn(block, fmt.Sprintf("spec.bindings[%d].members[%d]", i, j))
			if err != nil {
				return err
			}
			members = append(members, member)
		}
		binding["members"] = members
	}
	return nil
}

// lastApplied is Config Connector's only record of what the object has granted.
func lastApplied(obj *engine.Object) []engine.Part {
	return partsOf(grantsIn(driver.Items(obj.Status, "lastAppliedBindings")))
}

func planPartialPolicy(ctx context.Context, r *driver.Resource, plan *engine.Plan) error {
	if err := planShare(ctx, r, plan); err != nil || r.Goal == engine.Remove {
		return err
	}
	plan.Outputs["allBindings"] = statusBindings(entriesIn(r.Live))
	// The old record stands until what it lists has been revoked.
	if r.Goal == engine.Enforce && plan.Action == engine.None {
		plan.Outputs["lastAppliedBindings"] = statusBindings(partialShare.wanted(r))
	}
	return nil
}

func statusBindings(entries []entry) any {
	if bindings := bindingsOf(entries); len(bindings) > 0 {
		return bindings
	}
	return nil
}
