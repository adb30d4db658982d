package resourcemanager_test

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
	manager    = "cloudresourcemanager.googleapis.com"
	shop       = manager + "/v3/projects/unclaimed-shop"
	shopNet    = "compute.googleapis.com/compute/v1/projects/unclaimed-shop/global/networks/default"
	shopBills  = "cloudbilling.googleapis.com/v1/projects/unclaimed-shop/billingInfo"
	account    = "billingAccounts/0A0A0A-1B1B1B-2C2C2C"
	billed     = "billingAccountRef: {external: " + account + "}"
	noNetwork  = `cnrm.cloud.google.com/auto-create-network: "false"`
	createShop = `{"projectId": "unclaimed-shop", "displayName": "Web shop"}`
)

func project(annotations, spec string) string {
	return fmt.Sprintf(`
apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
kind: Project
metadata: {name: unclaimed-shop, annotations: {%s}}
spec: {name: Web shop, %s}`, annotations, spec)
}

func refusing(rule sandboxctl.Rule) sandboxctl.Faults {
	return sandboxctl.Faults{Rules: []sandboxctl.Rule{rule}}
}

var unreadable = refusing(sandboxctl.Rule{Method: "GET", Host: manager, Path: "projects/unclaimed-shop", Status: 403})

func field(b *testbed.Bed, address, path string) string {
	return driver.Text(b.Do("GET "+address, nil), path)
}

func TestProjectKeepsItsDefaultNetworkAndNeedsNoBillingAccess(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(project("", ""))
		assert.True(t, b.Exists(shopNet))
		assert.Empty(t, b.Calls().Matching("cloudbilling"))
	})
}

func TestDefaultNetworkGoesAcrossRestartsAndOnlyOnce(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 20 * time.Second})
		key := b.Apply(project(noNetwork, billed))[0]
		for range 30 {
			b.Wait(7 * time.Second)
			require.False(t, b.Object(key).Ready() && b.Exists(shopNet), "Ready with the network still there")
			b.Restart()
		}
		b.RequireReady(key)
		assert.False(t, b.Exists(shopNet))
		writes := b.Calls().Writes()
		require.Len(t, writes, 6, "create, billing, the API, two firewall rules, the network")
		assert.Contains(t, writes[1].Path, "billingInfo", "the Compute Engine API needs billing")

		b.SetFaults(sandboxctl.Faults{})
		b.Do("POST compute.googleapis.com/compute/v1/projects/unclaimed-shop/global/networks", `{"name": "default", "autoCreateSubnetworks": false}`)
		b.LoseLedger()
		b.Do("DELETE "+shop, nil)
		b.Settle()
		b.RequireReady(key)
		assert.True(t, b.Exists(shopNet), "a network made later outlasts even a restore of the project")
		assert.Equal(t, account, field(b, shopBills, "billingAccountName"))
	})
}

func TestOlderProjectKeepsItsNetworkThoughACreateWasTried(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST "+manager+"/v3/projects", createShop)
		b.Wait(time.Hour)
		b.SetFaults(unreadable)
		key := b.Apply(project(noNetwork, ""))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "the id is taken")

		b.SetFaults(sandboxctl.Faults{})
		b.Wait(time.Hour)
		b.RequireReady(key)
		assert.True(t, b.Exists(shopNet))
	})
}

func TestForbiddenProjectIsNeitherMadeAgainNorTakenForDeleted(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(project("", ""))[0]
		b.Calls()
		b.SetFaults(unreadable)
		b.LoseLedger()
		b.RequireReason(key, engine.UpdateFailed, "403")

		b.Delete(key)
		b.Wait(time.Hour)
		b.RequireReason(key, engine.DeleteFailed, "cannot tell whether the project exists")
		assert.Empty(t, b.Calls().Writes())

		b.SetFaults(sandboxctl.Faults{})
		b.Wait(time.Hour)
		assert.Empty(t, b.Keys())
		assert.Equal(t, "DELETE_REQUESTED", field(b, shop, "state"))
	})
}

func TestBillingIsLinkedRepairedAndCleared(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(project("", billed))
		b.Do("PUT "+shopBills, `{"billingAccountName": ""}`)
		b.Settle()
		assert.Equal(t, account, field(b, shopBills, "billingAccountName"))

		b.Converge(project("", ""))
		assert.Equal(t, account, field(b, shopBills, "billingAccountName"), "an omitted field is left alone")
		b.Converge(project("", `billingAccountRef: {external: ""}`))
		assert.Empty(t, field(b, shopBills, "billingAccountName"))
	})
}

func TestProjectMovesWithItsAnnotationAndNotWithItsNamespace(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const folderID = "cnrm.cloud.google.com/folder-id"
		inFolder := func(id string) {
			b.SetTenant(testbed.Namespace, func(tenant *engine.Tenant) { tenant.Annotations = map[string]string{folderID: id} })
			b.Settle()
		}
		inFolder("300")
		key := b.Converge(project("", ""))[0]
		inFolder("400")
		assert.Equal(t, "folders/300", field(b, shop, "parent"))

		b.Annotate(key, folderID, "500")
		b.Settle()
		assert.Equal(t, "folders/500", field(b, shop, "parent"))
	})
}

func TestLienHoldsUpDeletionUntilItGoes(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(project("", "") + `
---
apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
kind: ResourceManagerLien
metadata: {name: books}
spec: {origin: finance, reason: Books, restrictions: [resourcemanager.projects.delete], parent: {projectRef: {name: unclaimed-shop}}}`)
		b.Delete(keys[0])
		b.Settle()
		b.RequireReason(keys[0], engine.DeleteFailed, "lien")

		b.Delete(keys[1])
		b.Wait(time.Hour)
		assert.Empty(t, b.Keys())
	})
}
