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
	projectURL = "compute.googleapis.com/compute/v1/projects/" + testbed.Project
	edgeURL    = projectURL + "/regions/europe-west1/routers/edge"
)

// networkObject is a manifest of the compute group, with its spec in YAML's flow style.
func networkObject(kind, name, spec string, args ...any) string {
	return fmt.Sprintf("---\napiVersion: compute.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, fmt.Sprintf(spec, args...))
}

func customNetwork(name string) string {
	return networkObject("ComputeNetwork", name, "autoCreateSubnetworks: false")
}

func edgeRouter(description string) string {
	return networkObject("ComputeRouter", "edge", "region: europe-west1, networkRef: {name: shop}, bgp: {asn: 64600}, description: %s", description)
}

func inEdge(kind, name, spec string) string {
	return networkObject(kind, name, "region: europe-west1, routerRef: {name: edge}, %s", spec)
}

func edgeNAT(name, spec string) string {
	return inEdge("ComputeRouterNAT", name, "sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES, "+spec)
}

func edgeInterfaces(count int) (manifests string) {
	for i := range count {
		manifests += inEdge("ComputeRouterInterface", fmt.Sprint("link-", i), fmt.Sprintf("ipRange: 169.254.%d.1/30", i))
	}
	return manifests
}

func refusedWrites(calls sandboxctl.Calls) sandboxctl.Calls {
	return calls.Writes().Where(func(call sandboxctl.Call) bool { return call.Status >= 400 })
}

func requireNoObjectLeft(b *testbed.Bed) {
	b.T.Helper()
	for _, key := range b.Keys() {
		b.T.Errorf("%s is left: %s", key, b.Object(key).Condition.Message)
	}
}

func TestItemsOfOneRouterAreMergedIntoFewWrites(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 2 * time.Second})
		b.Converge(customNetwork("shop") + edgeRouter("old"))
		b.Calls()

		b.Converge(edgeInterfaces(20) + edgeNAT("out", "natIpAllocateOption: AUTO_ONLY") + edgeRouter("new"))

		calls := b.Calls()
		assert.Empty(t, refusedWrites(calls), "writes to one router must not overlap")
		assert.Less(t, len(calls.Writes()), 10, "for 22 objects")
		router := b.Do("GET "+edgeURL, nil)
		assert.Len(t, router["interfaces"], 20)
		assert.Len(t, router["nats"], 1)
		assert.Equal(t, "new", router["description"])
	})
}

func TestRouterItemLeavesWhatOthersMadeAsItIs(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(customNetwork("shop") + edgeRouter("old"))
		b.Do("PATCH "+edgeURL, `{
			"interfaces": [{"name": "theirs", "ipRange": "169.254.99.1/30"}],
			"bgpPeers": [
				{"name": "theirs", "interfaceName": "theirs", "peerAsn": 64700, "advertisedRoutePriority": 0, "importPolicies": ["strict"]},
				{"name": "ours", "interfaceName": "theirs", "peerAsn": 64701, "md5AuthenticationKeyName": "key"}]}`)
		before := b.Do("GET "+edgeURL, nil)

		keys := b.Converge(inEdge("ComputeRouterPeer", "ours", "routerInterfaceRef: {external: theirs}, peerAsn: 64702") + edgeRouter("new"))
		peers := driver.Items(b.Do("GET "+edgeURL, nil), "bgpPeers")
		assert.Equal(t, "64702", driver.Text(peers[1], "peerAsn"))
		assert.Equal(t, "key", peers[1]["md5AuthenticationKeyName"], "a field that no manifest can set")

		b.Delete(keys[0])
		b.Settle()
		after := b.Do("GET "+edgeURL, nil)
		assert.Equal(t, driver.Items(before, "bgpPeers")[:1], driver.Items(after, "bgpPeers"))
		assert.Equal(t, before["interfaces"], after["interfaces"])
	})
}

func TestRefusedRouterItemFailsAlone(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(customNetwork("shop") + edgeRouter("old"))

		keys := b.Apply(edgeNAT("bad", "natIpAllocateOption: MANUAL_ONLY") + edgeInterfaces(5))
		b.Settle()

		b.RequireReason(keys[0], engine.UpdateFailed, "natIps must be given")
		b.RequireReady(keys[1:]...)
	})
}

func TestRouterMadeAgainGetsItsItemsBack(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(customNetwork("shop") + edgeRouter("old") + edgeInterfaces(2) +
			inEdge("ComputeRouterPeer", "office", "routerInterfaceRef: {name: link-1}, peerAsn: 64700"))

		b.Do("DELETE "+edgeURL, nil)
		b.Settle()

		b.RequireReady(keys...)
		router := b.Do("GET "+edgeURL, nil)
		assert.Len(t, router["interfaces"], 2)
		assert.Len(t, router["bgpPeers"], 1)
	})
}

func TestRouterItemStaysOutOfANamesakeInAnotherRegion(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(customNetwork("shop") + edgeRouter("old"))
		b.Calls()

		keys := b.Apply(networkObject("ComputeRouterInterface", "link", "region: europe-west1, routerRef: {external: regions/us-east1/routers/edge}"))
		b.Settle()

		b.RequireReason(keys[0], engine.UpdateFailed, "is not in the region europe-west1")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestAddressInUseWaitsForItsNATToLetGo(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const addressURL = projectURL + "/regions/europe-west1/addresses/out"
		address := b.Converge(networkObject("ComputeAddress", "out", "location: europe-west1") + customNetwork("shop") + edgeRouter("old") +
			edgeNAT("out", "natIpAllocateOption: MANUAL_ONLY, natIps: [{name: out}]"))[0]
		assert.Len(t, b.Object(address).Status["users"], 1)

		b.Delete(address)
		b.Wait(10 * time.Minute)
		b.RequireReason(address, engine.Deleting, "already being used")
		require.True(t, b.Exists(addressURL))

		b.Converge(edgeNAT("out", "natIpAllocateOption: AUTO_ONLY"))
		assert.False(t, b.Exists(addressURL))
		assert.NotContains(t, b.Keys(), address)
	})
}

func TestRoutedNetworkDeletedAtOnceLeavesNothing(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Second})
		keys := b.Converge(inEdge("ComputeRouterPeer", "office", "routerInterfaceRef: {name: link-1}, peerAsn: 64700") +
			edgeNAT("out", "natIpAllocateOption: MANUAL_ONLY, natIps: [{name: out}]") + edgeInterfaces(2) +
			networkObject("ComputeAddress", "out", "location: europe-west1") + edgeRouter("old") + customNetwork("shop"))

		b.Delete(keys...)
		b.Settle()

		requireNoObjectLeft(b)
		assert.Empty(t, refusedWrites(b.Calls()))
		assert.False(t, b.Exists(projectURL+"/global/networks/shop"))
		assert.False(t, b.Exists(projectURL+"/regions/europe-west1/addresses/out"))
	})
}
