package containerattached_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func cluster(issuer, more string) string {
	return `
apiVersion: containerattached.cnrm.cloud.google.com/v1beta1
kind: ContainerAttachedCluster
metadata: {name: warehouse}
spec:
  location: europe-west1
  distribution: eks
  platformVersion: 1.30.0-gke.1
  fleet: {projectRef: {external: fleet-host}}
  oidcConfig: {issuerUrl: "https://` + issuer + `"}
  ` + more
}

func TestAMisspeltFieldIsNamedAndWorksOnceMended(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Apply(cluster("a.example.com", "authorization: {admin_users: [ops@example.com]}"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "spec.authorization.admin_users: unknown field; did you mean adminUsers?")
		require.Empty(t, b.Calls().Writes())
		b.Converge(cluster("a.example.com", "authorization: {adminUsers: [ops@example.com]}"))
	})
}

func TestTheIssuerCannotChange(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(cluster("a.example.com", ""))[0]
		b.Calls()
		b.Apply(cluster("b.example.com", ""))
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "immutable field(s): spec.oidcConfig.issuerUrl")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestCallsAreRegionalAndIgnoreErrorsOnlyWhenTold(t *testing.T) {
	for policy, query := range map[string]string{"": "", "deletionPolicy: DELETE_IGNORE_ERRORS": "ignoreErrors=true"} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Delete(b.Converge(cluster("a.example.com", policy))...)
			b.Settle()
			calls := b.Calls().Matching("gkemulticloud")
			require.Len(t, calls.Writes(), 2)
			assert.Equal(t, query, calls.Writes()[1].Query)
			for _, call := range calls {
				assert.Equal(t, "europe-west1-gkemulticloud.googleapis.com", call.Host)
			}
		})
	}
}
