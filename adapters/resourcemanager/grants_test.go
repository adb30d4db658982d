package resourcemanager_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func TestGrantsOnContainersKeysAndSecretsAreMadeAndTheirDriftIsHeard(t *testing.T) {
	const role, member = "roles/viewer", "group:auditors@example.com"
	manifest := func(kind string, spec engine.JSON) engine.JSON {
		return engine.JSON{"kind": kind, "metadata": engine.JSON{"name": "unclaimed-target"}, "spec": spec}
	}
	targets := testbed.Stream(
		manifest("Folder", engine.JSON{"displayName": "Target", "folderRef": engine.JSON{"external": "300"}}),
		manifest("Project", engine.JSON{"name": "Target"}),
		manifest("KMSKeyRing", engine.JSON{"location": "global"}),
		manifest("KMSCryptoKey", engine.JSON{"keyRingRef": engine.JSON{"name": "unclaimed-target"}}),
		manifest("SecretManagerSecret", nil),
	)
	testbed.Run(t, func(b *testbed.Bed) {
		for _, target := range b.Converge(targets) {
			host, name, _ := strings.Cut(strings.TrimPrefix(string(b.Object(target).Identity()), "//"), "/")
			address := host + "/v1/" + name
			if target.Kind == "Folder" {
				address = host + "/v3/" + name
			}
			for _, by := range [][2]string{{"name", target.Name}, {"external", name}} {
				grant := b.Converge(testbed.Stream(manifest("IAMPolicyMember", engine.JSON{
					"resourceRef": engine.JSON{"kind": target.Kind, by[0]: by[1]}, "role": role, "member": member,
				})))
				for _, layer := range []engine.Layer{engine.AssetFeed, engine.AuditLog} {
					b.Hear(layer)
					require.NoError(t, b.Cloud.RemoveMember(b.T.Context(), address, role, member))
					b.Settle()
					policy, err := b.Cloud.Policy(b.T.Context(), address)
					require.NoError(t, err)
					require.True(t, policy.Has(role, member), "%s by %s, through the %s", target.Kind, by[0], layer)
				}
				b.Delete(grant...)
				b.Settle()
			}
		}
	})
}
