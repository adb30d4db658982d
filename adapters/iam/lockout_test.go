package iam_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const allowLockout = "holdfast.dev/allow-lockout"

func TestAPolicyDoesNotRemoveTheLastOwner(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		grant(b, "roles/owner", ada)
		grant(b, "roles/editor", eve)
		key := b.Apply(whole("all", "roles/owner", "deleted:"+bob+"?uid=1"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "the last owner")
		b.RequireReason(key, engine.UpdateFailed, ada+" as roles/owner, "+eve+" as roles/editor")
		remove(b, key)
		require.Empty(t, b.Calls().Writes())

		b.Converge(whole("all", "roles/owner", bob))
		requirePolicy(b, "roles/owner "+bob)
		b.Delete(key)
		b.Settle()
		b.RequireReason(key, engine.DeleteFailed, allowLockout)
		requirePolicy(b, "roles/owner "+bob)

		b.Annotate(key, allowLockout, "true")
		b.Settle()
		assert.Empty(t, b.Keys())
		requirePolicy(b)
	})
}

func TestAnOwnerThatAnotherObjectClaimsIsEnough(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		grant(b, "roles/owner", eve)
		b.Converge(member("owns", "roles/owner", ada))
		b.Converge(whole("all", "roles/viewer", bob))
		requirePolicy(b, "roles/owner "+ada, "roles/viewer "+bob)
	})
}

func TestTwoPoliciesCannotTakeTheOwnersBetweenThem(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(whole("first", "roles/owner", ada) + whole("second", "roles/owner", bob))
		b.Stop()
		b.Delete(keys...)
		b.Restart()
		require.Len(t, b.Keys(), 1)
		b.RequireReason(b.Keys()[0], engine.DeleteFailed, "the last owner")
		requirePolicy(b, "roles/owner "+map[string]string{"first": ada, "second": bob}[b.Keys()[0].Name])
	})
}

// actAsOwner has the namespace's calls made with the key of an account that owns the project.
func actAsOwner(b *testbed.Bed) (member string) {
	member = "serviceAccount:" + email("controller")
	b.Converge(account("controller") + accountKey("credentials", "controller"))
	grant(b, "roles/owner", member)
	b.SetTenant(testbed.Namespace, func(tenant *engine.Tenant) {
		tenant.Principal = engine.Principal{Namespace: testbed.Namespace, KeySecret: "credentials"}
	})
	return member
}

func TestAPolicyDoesNotRemoveTheControllersAccess(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		controller := actAsOwner(b)
		b.Converge(member("owns", "roles/owner", ada))
		key := b.Apply(whole("all", "roles/viewer", controller))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "the controller's own account, "+email("controller"))

		b.Converge(whole("all", "roles/owner", controller))
		b.Delete(key)
		b.Wait(time.Hour)
		b.RequireReason(key, engine.DeleteFailed, "the controller's own account")
		requirePolicy(b, "roles/owner "+ada, "roles/owner "+controller)

		b.Annotate(key, allowLockout, "true")
		b.Settle()
		requirePolicy(b, "roles/owner "+ada)
	})
}

func TestAPolicyDoesNotUnbindTheControllerFromItsAccount(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		actAsOwner(b)
		b.Do("POST "+iamProject+"/serviceAccounts/"+email("controller")+":setIamPolicy",
			`{"policy": {"bindings": [{"role": "roles/iam.workloadIdentityUser", "members": ["serviceAccount:hub.svc.id.goog[system/holdfast]"]}]}}`)
		key := b.Apply(manifest("IAMPolicy", "nobody", "resourceRef: {kind: IAMServiceAccount, name: controller}"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "may be acting as "+email("controller"))
	})
}
