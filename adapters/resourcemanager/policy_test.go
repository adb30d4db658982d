package resourcemanager_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func policy(name, spec string) string {
	return "apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1\nkind: ResourceManagerPolicy\nmetadata: {name: " + name + "}\nspec: {" + spec + "}"
}

func TestContradictoryPolicyIsRefusedBeforeAnyCall(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		for spec, refusal := range map[string]string{
			"version: 1": "exactly one of",
			"booleanPolicy: {enforced: true}, restorePolicy: {default: true}": "exactly one of",
			"restorePolicy: {default: false}":                                 "can only be true",
			"listPolicy: {allow: {all: true}, deny: {all: true}}":             "cannot both",
		} {
			key := b.Apply(policy("ips", "constraint: compute.vmExternalIpAccess, "+spec))[0]
			b.Settle()
			b.RequireReason(key, engine.UpdateFailed, refusal)
		}
		assert.Empty(t, b.Calls())
	})
}

func TestBothSpellingsOfAConstraintAreOnePolicy(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(policy("first", "constraint: compute.vmExternalIpAccess, listPolicy: {allow: {all: true}, deny: {all: false}}"))
		second := b.Apply(policy("second", "constraint: constraints/compute.vmExternalIpAccess, listPolicy: {deny: {all: true}}"))[0]
		b.Settle()
		b.RequireReason(second, engine.ManagementConflict, "first")
		live := b.Do("POST "+manager+"/v1/projects/test-project:getOrgPolicy", `{"constraint": "constraints/compute.vmExternalIpAccess"}`)
		assert.Equal(t, engine.JSON{"allValues": "ALLOW"}, live["listPolicy"])
	})
}
