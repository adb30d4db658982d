package privateca_test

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
	location = "privateca.googleapis.com/v1/projects/" + testbed.Project + "/locations/europe-west1"
	root     = location + "/caPools/shop/certificateAuthorities/root"
)

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: privateca.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

var pool = manifest("PrivateCACAPool", "shop", "location: europe-west1, tier: DEVOPS")

func authority(location string) string {
	return manifest("PrivateCACertificateAuthority", "root", "location: "+location+`, caPoolRef: {name: shop}, type: SELF_SIGNED, lifetime: 86400s,
  keySpec: {algorithm: EC_P256_SHA256}, config: {subjectConfig: {subject: {commonName: Shop}}, x509Config: {caOptions: {isCa: true}}}`)
}

func TestAnAuthoritysStateIsShownAndLeftAlone(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(pool + authority("europe-west1"))[1]
		b.Calls()
		for _, step := range []struct{ verb, state string }{{"enable", "ENABLED"}, {"disable", "DISABLED"}} {
			b.Do("POST "+root+":"+step.verb, `{}`)
			b.Settle()
			b.RequireReady(key)
			assert.Equal(t, step.state, b.Object(key).Status["state"])
		}
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestAnEnabledAuthorityIsDisabledThenDeletedRecoverably(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(pool + authority("europe-west1"))
		b.Do("POST "+root+":enable", `{}`)
		b.SetFaults(sandboxctl.Faults{OperationTime: 30 * time.Second})
		b.Calls()
		b.Delete(keys[1])
		b.Wait(10 * time.Second)
		b.Restart()
		b.Wait(5 * time.Minute)

		writes := b.Calls().Writes()
		require.Len(t, writes, 2)
		assert.Contains(t, writes[0].Path, ":disable")
		assert.NotContains(t, writes[1].Query, "skipGracePeriod")
		assert.Equal(t, "DELETED", b.Do("GET "+root, nil)["state"])
		assert.Equal(t, keys[:1], b.Keys())

		b.Delete(keys[0])
		b.Settle()
		b.RequireReason(keys[0], engine.DeleteFailed, "not empty")
	})
}

func TestAnAuthorityDeletedFromOutsideComesBackDisabled(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(pool + authority("europe-west1"))[1]
		b.Do("DELETE "+root, nil)
		b.Settle()
		b.RequireReady(key)
		assert.Equal(t, "DISABLED", b.Do("GET "+root, nil)["state"])
	})
}

func TestAPoolInAnotherLocationIsRefused(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Apply(pool + authority("us-east1"))[1]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "is not in us-east1")
	})
}

func TestPoolsAndTemplatesTakeGrants(t *testing.T) {
	const member = "group:issuers@example.com"
	for kind, collection := range map[string]string{"PrivateCACAPool": "caPools", "PrivateCACertificateTemplate": "certificateTemplates"} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(pool + manifest("PrivateCACertificateTemplate", "shop", "location: europe-west1"))
			grant := b.Converge(testbed.Stream(driver.JSON{"kind": "IAMPolicyMember", "metadata": driver.JSON{"name": "issuers"}, "spec": driver.JSON{
				"resourceRef": driver.JSON{"kind": kind, "name": "shop"}, "role": "roles/privateca.auditor", "member": member,
			}}))[0]
			resource := location + "/" + collection + "/shop"
			policy := func() string { return fmt.Sprint(b.Do("GET "+resource+":getIamPolicy", nil)) }
			assert.Contains(t, policy(), member)

			b.Do("POST "+resource+":setIamPolicy", `{"policy": {}}`)
			b.Settle()
			assert.Contains(t, policy(), member, "after drift")

			b.Delete(grant)
			b.Settle()
			assert.NotContains(t, policy(), member)
		})
	}
}
