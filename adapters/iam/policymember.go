package iam

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var policyMember = driver.Kind{
	Name:         "IAMPolicyMember",
	PolicyOf:     "resourceRef",
	NoResourceID: true,
	Fields:       driver.Join(driver.Fields{"resourceRef": policyTarget}, roleFields, memberFields),
	Hooks:        driver.Hooks{Prepare: resolveMember, Claim: claimShare, Plan: planMember, Batch: policyBatch},
}

var memberShare = share{
	grants: "spec.member",
	wants: func(spec driver.JSON) []entry {
		return []entry{{Role: driver.Text(spec, "role"), Member: driver.Text(spec, "member"), Condition: conditionIn(spec)}}
	},
}

// resolveMember leaves the one member in Local["member"].
func resolveMember(_ context.Context, r *driver.Resource) (err error) {
	r.Local["member"], err = memberIn(r.Local, "spec")
	return err
}

// planMember takes the grant for the resource, so one that is only observed must be there.
func planMember(ctx context.Context, r *driver.Resource, plan *engine.Plan) error {
	if r.Goal == engine.Observe && !setOf(entriesIn(r.Live)).has(memberShare.wants(r.Local)[0]) {
		plan.Action = engine.Create
	}
	return planShare(ctx, r, plan)
}
