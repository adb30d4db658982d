package iam

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var wholePolicy = driver.Kind{
	Name:         "IAMPolicy",
	PolicyOf:     "resourceRef",
	NoResourceID: true,
	Fields:       driver.Join(driver.Fields{"resourceRef": policyTarget}, listOf("bindings", bindingFields), listOf("auditConfigs", auditFields)),
	Hooks:        driver.Hooks{Claim: claimShare, Plan: planShare, Batch: policyBatch},
}

var wholeShare = share{
	grants: "spec.bindings", logs: "spec.auditConfigs", wants: entriesIn, guarded: true,
	// Audit logs are not switched off by saying nothing of them.
	governs: func(spec driver.JSON, e entry) bool { return e.isGrant() || spec["auditConfigs"] != nil },
}
