package compute_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	policiesURL  = "compute.googleapis.com/compute/v1/locations/global/firewallPolicies"
	policiesList = "GET " + policiesURL + "?parentId=" + sandboxctl.Organization
)

var baselinePolicy = networkObject("ComputeFirewallPolicy", "baseline", "shortName: baseline, organizationRef: {external: %s}", sandboxctl.Organization)

func baselineRules(count int) (manifests string) {
	for i := range count {
		manifests += networkObject("ComputeFirewallPolicyRule", fmt.Sprint("rule-", i),
			"firewallPolicyRef: {name: baseline}, priority: %d, action: deny, direction: INGRESS, match: {srcIPRanges: [10.0.%[1]d.0/24], layer4Configs: [{ipProtocol: all}]}", i)
	}
	return manifests
}

func TestFirewallPolicyIsMadeOnceAcrossACrash(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 2 * time.Second})
		key := b.Apply(baselinePolicy)[0]
		b.Wait(time.Second)
		require.Empty(t, b.Object(key).Identity(), "the create must still be running")

		b.LoseLedger()

		b.RequireReady(key)
		assert.Len(t, b.Calls().Writes(), 1)
		policies := driver.Items(b.Do(policiesList, nil), "items")
		require.Len(t, policies, 1)
		assert.Equal(t, policies[0]["name"], b.Object(key).Spec["resourceID"])
	})
}

func TestFirewallPolicyIsNotTakenFromAnotherOwner(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST "+policiesURL+"?parentId="+sandboxctl.Organization, `{"shortName": "baseline"}`)
		id := driver.Items(b.Do(policiesList, nil), "items")[0]["name"]

		key := b.Apply(networkObject("ComputeFirewallPolicy", "baseline", "shortName: baseline, description: Mine, resourceID: %q, folderRef: {external: '7'}", id))[0]
		b.Settle()

		b.RequireReason(key, engine.UpdateFailed, "not folders/7")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestRulesOfOnePolicyTakeTurnsAndAreSweptTogether(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Second})
		keys := b.Converge(baselinePolicy + baselineRules(6) + networkObject("ComputeFirewallPolicyAssociation", "everywhere",
			"firewallPolicyRef: {name: baseline}, attachmentTargetRef: {external: %s}", sandboxctl.Organization))
		assert.Empty(t, refusedWrites(b.Calls()))
		assert.Len(t, driver.Items(b.Do(policiesList, nil), "items")[0]["rules"], 6+4, "with the default ones")

		b.Wait(time.Hour)
		idle := b.Calls()
		assert.NotEmpty(t, idle)
		assert.Empty(t, idle.Matching("getRule"))

		b.Delete(keys...)
		b.Settle()
		requireNoObjectLeft(b)
		assert.Empty(t, refusedWrites(b.Calls()))
		assert.Empty(t, b.Do(policiesList, nil)["items"])
	})
}
