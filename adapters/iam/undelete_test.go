package iam_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func TestWhatWasDeletedIsUndeletedAndThenUpdated(t *testing.T) {
	const pools = "/locations/global/workloadIdentityPools/"
	for kind, c := range map[string]struct{ spec, path string }{
		"IAMCustomRole":           {"title: Packer, permissions: [storage.objects.get]", "/roles/shop"},
		"IAMWorkloadIdentityPool": {"location: global", pools + "shop"},
		"IAMWorkloadIdentityPoolProvider": {
			`location: global, workloadIdentityPoolRef: {name: builders}, aws: {accountId: "123456789012"}`, pools + "builders/providers/shop",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				b.Converge(manifest("IAMWorkloadIdentityPool", "builders", "location: global"))
				remove(b, b.Converge(manifest(kind, "shop", c.spec))...)
				b.Calls()

				key := b.Apply(annotated(manifest(kind, "shop", c.spec), "holdfast.dev/mode", "observe"))[0]
				b.Settle()
				b.RequireReason(key, engine.UpdateFailed, "does not exist")

				b.Converge(annotated(manifest(kind, "shop", c.spec+", description: Back again"), "holdfast.dev/mode", "report"))
				writes := b.Calls().Writes()
				require.Len(t, writes, 2)
				assert.Contains(t, writes[0].Path, ":undelete")
				assert.Equal(t, "Back again", b.Do("GET "+iamProject+c.path, nil)["description"])

				b.Do("DELETE "+iamProject+c.path, nil)
				b.Settle()
				b.RequireReason(key, engine.UpdateFailed, "report leaves this drift in place: deleted")
				remove(b, key)
				assert.Empty(t, b.Calls().Writes())
			})
		})
	}
}
