package compute_test

import (
	"cmp"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/life"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
	"sigs.k8s.io/yaml"
)

const (
	machineZone = "compute.googleapis.com/compute/v1/projects/test-project/zones/europe-west1-b"
	instanceURL = machineZone + "/instances/web"

	instanceManifest = `
kind: ComputeInstance
metadata: {name: web}
spec:
  zone: europe-west1-b
  machineType: e2-small
  bootDisk: {initializeParams: {sourceImageRef: {external: debian-cloud/debian-13}}}
  networkInterface: [{networkRef: {external: shop}}]`
	mayStop      = `metadata: {annotations: {cnrm.cloud.google.com/allow-stopping-for-update: "true"}}`
	largerType   = `spec: {machineType: e2-medium}`
	underwayNote = "holdfast.dev/underway"
)

// machineManifest lays merge patches over a manifest without apiVersion.
func machineManifest(b *testbed.Bed, layers ...string) string {
	var manifest engine.JSON
	for _, layer := range layers {
		var patch engine.JSON
		require.NoError(b.T, yaml.Unmarshal([]byte(layer), &patch))
		manifest = life.Patched(manifest, patch)
	}
	return testbed.Stream(manifest)
}

func editMachine(b *testbed.Bed, layers ...string) engine.Key {
	key := b.Apply(machineManifest(b, layers...))[0]
	b.Settle()
	return key
}

// machineWrites returns the last segment of each write since the last time.
func machineWrites(b *testbed.Bed) (verbs []string) {
	for _, call := range b.Calls().Writes() {
		verbs = append(verbs, path.Base(call.Path))
	}
	return verbs
}

func machineNetwork(b *testbed.Bed) {
	b.Do("POST compute.googleapis.com/compute/v1/projects/test-project/global/networks", `{"name": "shop", "autoCreateSubnetworks": true}`)
}

func withInstance(t *testing.T, test func(b *testbed.Bed, key engine.Key)) {
	testbed.Run(t, func(b *testbed.Bed) {
		machineNetwork(b)
		key := b.Converge(machineManifest(b, instanceManifest))[0]
		b.Calls()
		test(b, key)
	})
}

func liveInstance(b *testbed.Bed, field string) string {
	return path.Base(driver.Text(b.Do("GET "+instanceURL, nil), field))
}

func TestInstanceIsNotStoppedWithoutLeave(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, key engine.Key) {
		editMachine(b, instanceManifest, largerType, `spec: {tags: [web]}`)
		b.Wait(time.Hour)
		b.RequireReason(key, engine.UpdateFailed, "allow-stopping-for-update")
		assert.Equal(t, []string{"setTags"}, machineWrites(b))

		editMachine(b, instanceManifest, largerType, mayStop)
		b.RequireReady(key)
		assert.Equal(t, []string{"stop", "setMachineType", "start"}, machineWrites(b))
	})
}

func TestAnIgnoredDesiredStatusIsNoLeaveToStop(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, key engine.Key) {
		editMachine(b, instanceManifest, largerType, `{metadata: {annotations: {holdfast.dev/ignore-fields: spec.desiredStatus}}, spec: {desiredStatus: TERMINATED}}`)
		b.RequireReason(key, engine.UpdateFailed, "allow-stopping-for-update")
		assert.Empty(t, machineWrites(b))
	})
}

func TestInstanceIsStoppedOnceAndLast(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, key engine.Key) {
		editMachine(b, instanceManifest, mayStop, largerType, `spec: {tags: [web], deletionProtection: true, serviceAccount: {scopes: [compute-ro]}}`)
		b.RequireReady(key)
		assert.Equal(t, []string{"setTags", "setDeletionProtection", "stop", "setMachineType", "setServiceAccount", "start"}, machineWrites(b))
		assert.Empty(t, b.Object(key).Annotations[underwayNote])
	})
}

func TestInstanceIsStartedAgainWheneverTheControllerDies(t *testing.T) {
	for _, after := range []time.Duration{5 * time.Second, 15 * time.Second, 28 * time.Second} {
		for _, loseLedger := range []bool{false, true} {
			withInstance(t, func(b *testbed.Bed, key engine.Key) {
				b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Second})
				b.Apply(machineManifest(b, instanceManifest, mayStop, largerType))
				b.Wait(after)
				b.Stop()
				b.Wait(time.Hour)
				if loseLedger {
					b.LoseLedger()
				} else {
					b.Restart()
				}
				b.Wait(time.Minute)
				b.RequireReady(key)
				assert.Equal(t, []string{"stop", "setMachineType", "start"}, machineWrites(b), "after %s", after)
				assert.Equal(t, "RUNNING", liveInstance(b, "status"))
			})
		}
	}
}

func TestInstanceThatIsMeantToBeStoppedStaysSo(t *testing.T) {
	t.Run("by its owner", func(t *testing.T) {
		withInstance(t, func(b *testbed.Bed, key engine.Key) {
			b.Do("POST "+instanceURL+"/stop", nil)
			editMachine(b, instanceManifest, mayStop, largerType)
			b.LoseLedger()
			b.RequireReady(key)
			assert.Equal(t, []string{"setMachineType"}, machineWrites(b))
		})
	})
	t.Run("by the spec", func(t *testing.T) {
		withInstance(t, func(b *testbed.Bed, key engine.Key) {
			editMachine(b, instanceManifest, largerType, `spec: {desiredStatus: TERMINATED}`)
			b.RequireReady(key)
			assert.Equal(t, []string{"stop", "setMachineType"}, machineWrites(b))
		})
	})
	t.Run("by an edit half way", func(t *testing.T) {
		withInstance(t, func(b *testbed.Bed, key engine.Key) {
			b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Second})
			b.Apply(machineManifest(b, instanceManifest, mayStop, largerType))
			b.Wait(15 * time.Second)
			editMachine(b, instanceManifest, mayStop, largerType, `spec: {desiredStatus: TERMINATED}`)
			b.Wait(time.Minute)
			b.RequireReady(key)
			assert.Equal(t, []string{"stop", "setMachineType"}, machineWrites(b))
			assert.Empty(t, b.Object(key).Annotations[underwayNote])
		})
	})
}

func TestInstanceIsStartedAgainWhenTheChangeIsRefused(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, key engine.Key) {
		editMachine(b, instanceManifest, mayStop, `spec: {machineType: enormous}`)
		b.Wait(5 * time.Minute)
		assert.Equal(t, "RUNNING", liveInstance(b, "status"))
		assert.Contains(t, b.Events(key), "'enormous' does not exist")

		b.Calls()
		b.LoseLedger()
		b.Wait(time.Hour)
		b.RequireReason(key, engine.UpdateFailed, "has been started again")
		assert.Empty(t, machineWrites(b), "it is not stopped twice for the same change")

		editMachine(b, instanceManifest, mayStop, largerType)
		b.RequireReady(key)
		assert.Equal(t, []string{"stop", "setMachineType", "start"}, machineWrites(b))
	})
}

func TestInstanceIsNotStoppedBesideAnImmutableChange(t *testing.T) {
	for _, change := range []string{
		`spec: {networkInterface: [{networkRef: {external: shop}, networkIp: 10.130.0.255}]}`,
		`spec: {bootDisk: {initializeParams: {size: 99}}}`,
	} {
		withInstance(t, func(b *testbed.Bed, key engine.Key) {
			editMachine(b, instanceManifest, mayStop, largerType, change)
			b.RequireReason(key, engine.UpdateFailed, "immutable")
			assert.Empty(t, machineWrites(b))
		})
	}
}

func TestWhatTheServerAddsToAnInterfaceStaysOutOfTheSpec(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, key engine.Key) {
		require.NotEmpty(t, driver.Items(b.Do("GET "+instanceURL, nil), "networkInterfaces")[0]["networkIP"])
		before := b.Object(key)
		assert.Equal(t, []engine.JSON{{"networkRef": engine.JSON{"external": "shop"}}}, driver.Items(before.Spec, "networkInterface"))

		b.Converge(machineManifest(b, instanceManifest))
		b.LoseLedger()
		assert.Equal(t, before.Generation, b.Object(key).Generation)
		assert.Empty(t, machineWrites(b))
	})
}

func TestAnotherWritersChangeToAnInterface(t *testing.T) {
	for title, c := range map[string]struct {
		manifest string
		writes   []string
	}{
		"is undone":                            {writes: []string{"deleteAccessConfig"}},
		"stays where the list is omitted":      {manifest: `spec: {networkInterface: null}`},
		"stays where the field is given up on": {manifest: `metadata: {annotations: {holdfast.dev/ignore-fields: spec.networkInterface.accessConfig}}`},
	} {
		t.Run(title, func(t *testing.T) {
			withInstance(t, func(b *testbed.Bed, key engine.Key) {
				editMachine(b, instanceManifest, cmp.Or(c.manifest, "{}"))
				b.Do("POST "+instanceURL+"/addAccessConfig?networkInterface=nic0", `{"name": "public"}`)
				b.Wait(time.Hour)
				b.RequireReady(key)
				assert.Equal(t, c.writes, machineWrites(b))
			})
		})
	}
}

func TestStartupScriptAloneLeavesOtherMetadata(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, key engine.Key) {
		fingerprint := driver.Text(b.Do("GET "+instanceURL, nil), "metadata.fingerprint")
		b.Do("POST "+instanceURL+"/setMetadata", `{"items": [{"key": "ssh-keys", "value": "k"}], "fingerprint": "`+fingerprint+`"}`)
		editMachine(b, instanceManifest, `spec: {metadataStartupScript: "true"}`)
		b.RequireReady(key)
		assert.ElementsMatch(t, []engine.JSON{{"key": "ssh-keys", "value": "k"}, {"key": "startup-script", "value": "true"}},
			driver.Items(b.Do("GET "+instanceURL, nil), "metadata.items"))
	})
}

func TestInstanceTakesAGrant(t *testing.T) {
	withInstance(t, func(b *testbed.Bed, _ engine.Key) {
		b.Converge(machineManifest(b, `
kind: IAMPolicyMember
metadata: {name: login}
spec: {resourceRef: {kind: ComputeInstance, name: web}, role: roles/compute.osLogin, member: "group:ops@example.com"}`))
		assert.Equal(t, []engine.JSON{{"role": "roles/compute.osLogin", "members": []any{"group:ops@example.com"}}},
			driver.Items(b.Do("GET "+instanceURL+"/getIamPolicy", nil), "bindings"))
	})
}
