package iam

import (
	"cmp"
	"context"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var policyMember = driver.Kind{
	Name:         "IAMPolicyMember",
	PolicyOf:     "resourceRef",
	NoResourceID: true,
	Fields: driver.Fields{
		"resourceRef": {Local: true, Ref: driver.AnyKind, Required: true, Immutable: true},
		"role":        {Local: true, Required: true},
		"member":      {Local: true},

		"condition":             {Local: true},
		"condition.title":       {Required: true},
		"condition.expression":  {Required: true},
		"condition.description": {},

		"memberFrom":                                      {Local: true},
		"memberFrom.serviceAccountRef":                    {Ref: "IAMServiceAccount", As: "serviceAccount:{email}"},
		"memberFrom.serviceIdentityRef":                   {Ref: "ServiceIdentity", As: "serviceAccount:{status.email}"},
		"memberFrom.sqlInstanceRef":                       {Ref: "SQLInstance", As: "serviceAccount:{status.serviceAccountEmailAddress}"},
		"memberFrom.logSinkRef":                           {Ref: "LoggingLogSink", As: "{status.writerIdentity}"},
		"memberFrom.bigQueryConnectionConnectionRef":      {Ref: "BigQueryConnectionConnection", Pick: connectionAccount},
		"memberFrom.bigQueryConnectionConnectionRef.type": {Required: true},
	},
	Hooks: driver.Hooks{Prepare: resolveMember, Claim: claimGrant, Plan: planGrant, Batch: policyBatch},
}

const memberPath engine.Path = "spec.member"

func connectionAccount(reference, status driver.JSON) string {
	if email := driver.Text(status, "observedState."+driver.Text(reference, "type")+".serviceAccountID"); email != "" {
		return "serviceAccount:" + email
	}
	return ""
}

// resolveMember leaves the one member in Local["member"].
func resolveMember(_ context.Context, r *driver.Resource) error {
	members := []any{r.Local["member"]}
	from, _ := r.Local["memberFrom"].(driver.JSON)
	for _, member := range from {
		members = append(members, member)
	}
	members = slices.DeleteFunc(members, func(member any) bool { return member == nil || member == "" })
	if len(members) != 1 {
		return engine.Errorf(engine.Invalid, "exactly one of spec.member and the references in spec.memberFrom must be set")
	}
	r.Local["member"] = members[0]
	return nil
}

func wantedGrant(r *driver.Resource) grant {
	return grant{driver.Text(r.Local, "role"), driver.Text(r.Local, "member"), conditionIn(r.Local)}
}

func claimGrant(r *driver.Resource, claim *engine.Claim) {
	claim.Shared = true
	if r.Local != nil {
		part := wantedGrant(r).part()
		claim.Parts, claim.Hash = []engine.Part{part}, engine.DigestOf(part)
		claim.Fields = map[engine.Path]engine.Digest{memberPath: claim.Hash}
	}
}

// missingGrants returns what the object wants of the policy and does not find there.
func missingGrants(r *driver.Resource) []grant {
	left := slices.ContainsFunc(r.Terms.Leave, func(path engine.Path) bool { return path.Covers(memberPath) })
	g := wantedGrant(r)
	if r.Goal == engine.Remove || left && r.Object.Identity() != "" || policy(r.Live).contains(g, g.isMember) {
		return nil
	}
	return []grant{g}
}

func planGrant(_ context.Context, r *driver.Resource, plan *engine.Plan) error {
	change := engine.Change{Path: memberPath}
	for _, g := range missingGrants(r) {
		change.Wanted = g.String()
	}
	for _, g := range grantsOf(r.Terms.Release) {
		if policy(r.Live).contains(g, g.isOrWasMember) {
			change.Live = g.String()
		}
	}
	if cmp.Or(change.Wanted, change.Live) == nil {
		return nil
	}
	plan.Action, plan.Changes, plan.Next = engine.Update, []engine.Change{change}, []engine.Path{memberPath}
	if r.Goal == engine.Remove {
		plan.Action = engine.Delete
	}
	return nil
}
