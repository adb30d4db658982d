package compute_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func peeringOf(network, peer string) string {
	return networkObject("ComputeNetworkPeering", network+"-to-"+peer, "networkRef: {name: %s}, peerNetworkRef: {name: %s}", network, peer)
}

func TestBothSidesOfPeeringsConvergeAndFollowEachOther(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Second})
		b.Converge(customNetwork("hub") + customNetwork("shop") + customNetwork("office"))

		keys := b.Converge(peeringOf("hub", "shop") + peeringOf("shop", "hub") + peeringOf("hub", "office") + peeringOf("office", "hub"))
		for _, key := range keys {
			assert.Equal(t, "ACTIVE", b.Object(key).Status["state"], key)
			assert.NotContains(t, b.Events(key), "UpdateFailed", "an operation on the peer is only a wait")
		}

		b.Delete(keys[1])
		b.Settle()
		assert.Equal(t, "INACTIVE", b.Object(keys[0]).Status["state"])
		assert.Equal(t, "ACTIVE", b.Object(keys[2]).Status["state"])
	})
}
