package kms_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func TestDeletionStopsRotationAndSchedulesEveryVersion(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const key = "cloudkms.googleapis.com/v1/projects/test-project/locations/global/keyRings/vault/cryptoKeys/cards"
		keys := b.Converge(`
apiVersion: kms.cnrm.cloud.google.com/v1beta1
kind: KMSKeyRing
metadata: {name: vault}
spec: {location: global}
---
apiVersion: kms.cnrm.cloud.google.com/v1beta1
kind: KMSCryptoKey
metadata: {name: cards}
spec: {keyRingRef: {name: vault}, rotationPeriod: 86400s}`)
		for range 11 {
			b.Do("POST "+key+"/cryptoKeyVersions", "{}")
		}
		b.Do("POST "+key+"/cryptoKeyVersions/3:destroy", "{}")
		b.Calls()
		b.Delete(keys...)
		b.Settle()
		require.Empty(t, b.Keys())

		writes := b.Calls().Writes()
		require.Len(t, writes, 12)
		assert.Equal(t, "PATCH", writes[0].Method)
		assert.NotContains(t, b.Do("GET "+key, nil), "nextRotationTime")
		versions := driver.Items(b.Do("GET "+key+"/cryptoKeyVersions", nil), "cryptoKeyVersions")
		require.Len(t, versions, 12)
		for _, version := range versions {
			assert.Equal(t, "DESTROY_SCHEDULED", version["state"])
		}
	})
}
