package compute_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

var sharedVPCHost = networkObject("ComputeSharedVPCHostProject", "host", "")

func sharedVPCAttachment(name, more string) string {
	return networkObject("ComputeSharedVPCServiceProject", name, "projectRef: {external: shop-project}, %s", more)
}

func hostOfShop(b *testbed.Bed) string {
	return driver.Text(b.Do("GET compute.googleapis.com/compute/v1/projects/shop-project/getXpnHost", nil), "name")
}

func TestDeletingOneOfTwoEqualAttachmentsKeepsTheProjectAttached(t *testing.T) {
	for title, deletedFirst := range map[string]int{"the older": 0, "the newer": 1} {
		t.Run(title, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				b.Converge(sharedVPCHost)
				keys := append(b.Converge(sharedVPCAttachment("older", "")), b.Converge(sharedVPCAttachment("newer", ""))...)
				b.LoseLedger()
				b.Calls()

				b.Delete(keys[deletedFirst])
				b.Settle()
				require.NotContains(t, b.Keys(), keys[deletedFirst])
				assert.Empty(t, b.Calls().Writes())
				b.RequireReady(keys[1-deletedFirst])

				b.Delete(keys[1-deletedFirst])
				b.Settle()
				assert.Empty(t, hostOfShop(b), "the last one out detaches")
			})
		})
	}
}

func TestAttachmentObeysItsDeletionPolicy(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(sharedVPCAttachment("shop", "") + sharedVPCHost)[0]

		b.Apply(sharedVPCAttachment("shop", "deletionPolicy: abandonn"))
		b.Delete(key)
		b.Settle()
		b.RequireReason(key, engine.DeleteFailed, "spec.deletionPolicy")

		b.Apply(sharedVPCAttachment("shop", "deletionPolicy: ABANDON"))
		b.Settle()
		assert.NotContains(t, b.Keys(), key)
		assert.Equal(t, testbed.Project, hostOfShop(b))
	})
}

func TestAttachmentDoesNotTakeAProjectFromAnotherHost(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const other = "POST compute.googleapis.com/compute/v1/projects/other-host"
		b.Do(other+"/enableXpnHost", nil)
		b.Do(other+"/enableXpnResource", `{"xpnResource": {"id": "shop-project", "type": "PROJECT"}}`)
		b.Converge(sharedVPCHost)

		key := b.Apply(sharedVPCAttachment("shop", ""))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "linked to another")

		b.Delete(key)
		b.Settle()
		assert.NotContains(t, b.Keys(), key)
		assert.Equal(t, "other-host", hostOfShop(b))
	})
}

func TestAttachmentOfAProjectThatWasShutDownCanBeDeleted(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(sharedVPCAttachment("shop", "") + sharedVPCHost)[0]
		b.Do("DELETE cloudresourcemanager.googleapis.com/v3/projects/shop-project", nil)

		b.Delete(key)
		b.Settle()

		assert.NotContains(t, b.Keys(), key)
	})
}

func TestSharedVPCComesDownInOrder(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const addresses = "compute.googleapis.com/compute/v1/projects/shop-project/regions/europe-west1/addresses"
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Second})
		b.Converge(customNetwork("shop") + networkObject("ComputeSubnetwork", "web", "region: europe-west1, ipCidrRange: 10.1.0.0/24, networkRef: {name: shop}"))
		keys := b.Converge(sharedVPCAttachment("shop", "") + sharedVPCHost)
		b.Do("POST "+addresses, `{"name": "user", "addressType": "INTERNAL", "subnetwork": "projects/test-project/regions/europe-west1/subnetworks/web"}`)

		b.Delete(keys...)
		b.Settle()
		assert.Contains(t, b.Object(keys[0]).Condition.Message, "still linked")
		assert.Contains(t, b.Object(keys[1]).Condition.Message, "shop-project is still attached")

		b.Do("DELETE "+addresses+"/user", nil)
		b.Wait(10 * time.Minute)
		assert.NotContains(t, b.Keys(), keys[0])
		assert.NotContains(t, b.Keys(), keys[1])
		assert.NotEqual(t, "HOST", b.Do("GET "+projectURL, nil)["xpnProjectStatus"])
	})
}

func TestDeletingProjectMetadataRemovesOnlyItsOwnKeys(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(networkObject("ComputeProjectMetadata", "all", "metadata: {owner: shop}"))[0]
		b.Annotate(key, "holdfast.dev/ignore-fields", "spec.metadata")
		b.Do("POST "+projectURL+"/setCommonInstanceMetadata", `{"items": [{"key": "owner", "value": "shop"}, {"key": "ssh-keys", "value": "theirs"}]}`)

		b.Delete(key)
		b.Settle()

		assert.Equal(t, []driver.JSON{{"key": "ssh-keys", "value": "theirs"}}, driver.Items(b.Do("GET "+projectURL, nil), "commonInstanceMetadata.items"))
	})
}
