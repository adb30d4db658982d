package compute_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func TestSharedSecretIsInTheInsertAndNowhereElse(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const secret = "battery-staple"
		key := b.Apply(networkObject("ComputeVPNTunnel", "office",
			"region: europe-west1, targetVPNGatewayRef: {external: classic}, peerIp: 203.0.113.1, sharedSecret: {valueFrom: {secretKeyRef: {name: tunnel, key: key}}}"))[0]
		b.Settle()
		require.False(t, b.Object(key).Ready())
		require.Empty(t, b.Calls().Writes())

		b.PutSecret("tunnel", map[string]string{"key": secret})
		b.Settle()
		b.RequireReady(key)
		writes := b.Calls().Writes()
		require.Len(t, writes, 2, "the insert, then the labels that it drops")
		assert.Contains(t, string(writes[0].Body), secret)
		assert.NotContains(t, string(writes[1].Body), secret)

		hash := b.Do("GET "+projectURL+"/regions/europe-west1/vpnTunnels/office", nil)["sharedSecretHash"]
		obj := b.Object(key)
		shown := fmt.Sprint(obj.Annotations, obj.Status, obj.Condition, b.Events(key))
		assert.NotContains(t, shown, secret)
		assert.NotContains(t, shown, hash)
		assert.NotContains(t, shown, engine.UpdateFailed)

		b.PutSecret("tunnel", map[string]string{"key": "another"})
		b.Settle()
		assert.Contains(t, b.Events(key), "is immutable: a new value is not applied")
		b.LoseLedger()
		assert.Empty(t, b.Calls().Writes(), "a tunnel is never replaced for a new secret")
	})
}
