package iam

import (
	"maps"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// The blocks that several of the policy kinds have.
var (
	roleFields = driver.Fields{
		"role": {Local: true, Required: true},

		"condition":             {Local: true},
		"condition.title":       {Required: true},
		"condition.expression":  {Required: true},
		"condition.description": {},
	}
	memberFields = driver.Fields{
		"member": {Local: true},

		"memberFrom":                                      {Local: true},
		"memberFrom.serviceAccountRef":                    {Ref: "IAMServiceAccount", As: "serviceAccount:{email}"},
		"memberFrom.serviceIdentityRef":                   {Ref: "ServiceIdentity", As: "serviceAccount:{status.email}"},
		"memberFrom.sqlInstanceRef":                       {Ref: "SQLInstance", As: "serviceAccount:{status.serviceAccountEmailAddress}"},
		"memberFrom.logSinkRef":                           {Ref: "LoggingLogSink", As: "{status.writerIdentity}"},
		"memberFrom.bigQueryConnectionConnectionRef":      {Ref: "BigQueryConnectionConnection", Pick: connectionAccount},
		"memberFrom.bigQueryConnectionConnectionRef.type": {Required: true},
	}
	bindingFields = driver.Join(roleFields, driver.Fields{"members": {Type: driver.Strings}})
	auditFields   = driver.Fields{
		"service": {Local: true, Required: true},

		"auditLogConfigs":                 {Local: true, Type: driver.List, Required: true},
		"auditLogConfigs.exemptedMembers": {Type: driver.Strings},
		"auditLogConfigs.logType": {
			Required: true, Values: map[string]any{"ADMIN_READ": "ADMIN_READ", "DATA_READ": "DATA_READ", "DATA_WRITE": "DATA_WRITE"},
		},
	}
)

// listOf declares a list whose items have the fields of the blocks.
func listOf(name string, blocks ...driver.Fields) driver.Fields {
	return driver.Join(driver.Fields{name: {Local: true, Type: driver.List}}, driver.Join(blocks...).Under(name))
}

func connectionAccount(reference, status driver.JSON) string {
	if email := driver.Text(status, "observedState."+driver.Text(reference, "type")+".serviceAccountID"); email != "" {
		return "serviceAccount:" + email
	}
	return ""
}

// memberIn returns the one member that a resolved block of memberFields names.
func memberIn(block driver.JSON, at string) (any, error) {
	from, _ := block["memberFrom"].(driver.JSON)
	members := slices.AppendSeq([]any{block["member"]}, maps.Values(from))
	members = slices.DeleteFunc(members, func(member any) bool { return member == nil || member == "" })
	if len(members) != 1 {
		return nil, driver.Invalid("exactly one of %[1]s.member and the references in %[1]s.memberFrom must be set", at)
	}
	return members[0], nil
}
