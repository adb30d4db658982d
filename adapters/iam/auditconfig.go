package iam

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var auditConfig = driver.Kind{
	Name:         "IAMAuditConfig",
	PolicyOf:     "resourceRef",
	NoResourceID: true,
	Fields: driver.Join(auditFields, driver.Fields{
		"resourceRef": policyTarget,
		"service":     {Local: true, Required: true, Immutable: true},
	}),
	Hooks: driver.Hooks{Claim: claimShare, Plan: planShare, Batch: policyBatch},
}

var auditShare = share{
	logs: "spec.auditLogConfigs", wants: logsIn,
	governs: func(spec driver.JSON, e entry) bool { return !e.isGrant() && e.Service == spec["service"] },
}
