package run_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const serviceURL = "run.googleapis.com/v2/projects/test-project/locations/europe-west1/services/shop"

func service(tag string) string {
	return fmt.Sprintf(`
apiVersion: run.cnrm.cloud.google.com/v1beta1
kind: RunService
metadata: {name: shop}
spec:
  location: europe-west1
  template: {containers: [{image: "registry.example.com/shop:%s"}]}`, tag)
}

func TestServiceIsReadyOnlyWhenItsRevisionIs(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		for range 2 { // as the first revision, and as a later one
			key := b.Apply(service("missing"))[0]
			b.Wait(time.Hour)
			b.RequireReason(key, engine.UpdateFailed, "CONTAINER_MISSING: Image 'registry.example.com/shop:missing' not found.")
			assert.Equal(t, "CONDITION_FAILED", driver.Text(b.Object(key).Status, "terminalCondition.state"))
			assert.Len(t, b.Calls().Writes(), 1, "a failed revision is not deployed again")

			b.Converge(service("1"))
			status := b.Object(key).Status
			assert.Regexp(t, `^https://shop-\d+\.europe-west1\.run\.app$`, status["uri"])
			assert.Equal(t, status["latestCreatedRevision"], status["latestReadyRevision"])
			assert.Len(t, b.Calls().Writes(), 1)
		}
	})
}

func TestRolloutThatHangsHoldsUpNeitherAnEditNorADeletion(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Apply(service("hanging"))[0]
		b.Wait(10 * time.Minute)
		b.RequireReason(key, engine.Updating, "still rolling out")
		b.Converge(service("1"))

		b.Apply(service("hanging"))
		b.Settle()
		b.RequireReason(key, engine.Updating, "still rolling out")
		b.Delete(key)
		b.Settle()
		assert.False(t, b.Exists(serviceURL))
	})
}

func TestSomebodyElsesRevisionNameIsNotUsedAgain(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(service("1"))[0]
		b.Do("PATCH "+serviceURL+"?updateMask=template", `{"template": {"revision": "shop-hotfix", "containers": [{"image": "registry.example.com/shop:hotfix"}]}}`)
		b.Settle()
		b.RequireReady(key)
		assert.Equal(t, "registry.example.com/shop:1", driver.Items(b.Do("GET "+serviceURL, nil), "template.containers")[0]["image"])
	})
}

func TestServiceTakesAGrant(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(service("1") + `
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata: {name: public}
spec: {resourceRef: {kind: RunService, name: shop}, role: roles/run.invoker, member: allUsers}`)
		assert.Equal(t, []engine.JSON{{"role": "roles/run.invoker", "members": []any{"allUsers"}}},
			driver.Items(b.Do("GET "+serviceURL+":getIamPolicy", nil), "bindings"))
	})
}
