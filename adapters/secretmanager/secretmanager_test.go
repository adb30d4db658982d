package secretmanager_test

import (
	"encoding/base64"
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
	database   = "secretmanager.googleapis.com/v1/projects/test-project/secrets/database"
	password   = "correct horse battery"
	fromSecret = "secretData: {valueFrom: {secretKeyRef: {name: database, key: password}}}, "
)

func manifest(kind, spec string) string {
	return fmt.Sprintf("apiVersion: secretmanager.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: database}\nspec: {%s}", kind, spec)
}

func secret(spec string) string { return manifest("SecretManagerSecret", spec) }

func version(spec string) string {
	return manifest("SecretManagerSecretVersion", "secretRef: {external: database}, "+spec)
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func field(b *testbed.Bed, address, path string) string {
	return driver.Text(b.Do("GET "+address, nil), path)
}

func withSecret(t *testing.T, test func(b *testbed.Bed)) {
	t.Helper()
	testbed.Run(t, func(b *testbed.Bed) {
		b.PutSecret("database", map[string]string{"password": password})
		b.Converge(secret(""))
		b.Calls()
		test(b)
	})
}

func TestChangedSecretIsRefusedAtOnceAndNeverShown(t *testing.T) {
	withSecret(t, func(b *testbed.Bed) {
		key := b.Converge(version(fromSecret))[0]
		b.Wait(time.Hour)
		assert.Empty(t, b.Calls().Matching(":access"), "a payload is read only when its source has changed")

		b.PutSecret("database", map[string]string{"password": password, "user": "shop"})
		b.Wait(time.Second)
		b.RequireReady(key)

		b.PutSecret("database", map[string]string{"password": "tr0ub4dor"})
		b.Wait(time.Second)
		b.RequireReason(key, engine.UpdateFailed, "immutable field(s): spec.secretData")
		shown := fmt.Sprint(*b.Object(key), b.Events(key))
		for _, value := range []string{password, encoded(password), "tr0ub4dor", encoded("tr0ub4dor")} {
			assert.NotContains(t, shown, value)
		}

		b.PutSecret("database", map[string]string{"password": password})
		b.Wait(time.Second)
		b.RequireReady(key)
		assert.Empty(t, b.Calls().Writes())
		assert.Equal(t, encoded(password), field(b, database+"/versions/1:access", "payload.data"))
	})
}

func TestChangedSecretIsNotTakenOnTrustWithoutAccess(t *testing.T) {
	withSecret(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: ":access", Status: 403}}})
		key := b.Converge(version(fromSecret))[0]
		b.PutSecret("database", map[string]string{"password": "tr0ub4dor"})
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "cannot tell whether")

		b.Converge(version(fromSecret + "enabled: false"))
		assert.Equal(t, "DISABLED", field(b, database+"/versions/1", "state"))
	})
}

func TestBase64PayloadIsNotEncodedTwice(t *testing.T) {
	withSecret(t, func(b *testbed.Bed) {
		key := b.Apply(version(fromSecret + "isSecretDataBase64: true"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "is not base64")

		b.PutSecret("database", map[string]string{"password": encoded(password)})
		b.Settle()
		assert.Equal(t, encoded(password), field(b, database+"/versions/1:access", "payload.data"))
	})
}

func TestInterruptedAddFindsItsOwnVersion(t *testing.T) {
	for stage, own := range map[sandboxctl.Stage]string{sandboxctl.After: "2", sandboxctl.Before: "3"} {
		withSecret(t, func(b *testbed.Bed) {
			add := func(payload string) {
				b.Do("POST "+database+":addVersion", engine.JSON{"payload": engine.JSON{"data": encoded(payload)}})
			}
			add(password)
			b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: ":addVersion", Stage: stage, Drop: true, Times: 1}}})
			key := b.Apply(version(fromSecret))[0]
			b.Wait(time.Millisecond)
			b.Stop()
			add("someone else's")
			b.LoseLedger()
			b.RequireReady(key)
			assert.Equal(t, own, b.Object(key).Status["version"])
			assert.Equal(t, "3", field(b, database+"/versions", "totalSize"))
		})
	}
}

func TestDeletionPolicy(t *testing.T) {
	for policy, state := range map[string]string{"ABANDON": "ENABLED", "DISABLE": "DISABLED", "DELETE": "DESTROYED"} {
		withSecret(t, func(b *testbed.Bed) {
			key := b.Converge(version(fromSecret + "deletionPolicy: " + policy))[0]
			b.Delete(key)
			b.Settle()
			assert.NotContains(t, b.Keys(), key)
			assert.Equal(t, state, field(b, database+"/versions/1", "state"))
		})
	}
}

func TestAliasesAreSetAndReported(t *testing.T) {
	withSecret(t, func(b *testbed.Bed) {
		b.Converge(version(fromSecret))
		key := b.Converge(secret(`versionAliases: {current: "1"}`))[0]
		assert.Equal(t, "1", field(b, database, "versionAliases.current"))
		assert.Equal(t, "1", driver.Get(b.Object(key).Status, "observedState.versionAliases.current"))
	})
}

func TestTTLRestartsOnlyWhenItIsEdited(t *testing.T) {
	withSecret(t, func(b *testbed.Bed) {
		key := b.Converge(secret("ttl: 86400s"))[0]
		expiry := field(b, database, "expireTime")
		require.NotEmpty(t, expiry)
		b.Annotate(key, "cnrm.cloud.google.com/deletion-policy", "abandon")
		b.Delete(key)
		b.Wait(time.Hour)
		b.Converge(secret("ttl: 86400s"))
		assert.Equal(t, expiry, field(b, database, "expireTime"))

		b.Converge(secret("ttl: 172800s"))
		assert.Greater(t, field(b, database, "expireTime"), expiry)
	})
}

func TestRotationThatHasComeIsNotDrift(t *testing.T) {
	withSecret(t, func(b *testbed.Bed) {
		b.Do("PUT pubsub.googleapis.com/v1/projects/test-project/topics/rotations", nil)
		in := func(d time.Duration) string { return time.Now().Add(d).UTC().Format(time.RFC3339) }
		first, second := in(time.Hour), in(2*time.Hour)
		key := b.Converge(secret(`topics: [{topicRef: {external: rotations}}], rotation: {rotationPeriod: 3600s, nextRotationTime: "` + first + `"}`))[0]
		advance := func() string {
			b.Do("PATCH "+database+"?updateMask=rotation.nextRotationTime", engine.JSON{"rotation": engine.JSON{"nextRotationTime": second}})
			b.Settle()
			b.RequireReady(key)
			return field(b, database, "rotation.nextRotationTime")
		}
		assert.Equal(t, first, advance(), "too early to be a rotation")
		b.Wait(time.Hour)
		assert.Equal(t, second, advance())
	})
}
