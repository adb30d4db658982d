package compute_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	diskManifest = `{kind: ComputeDisk, metadata: {name: orders}, spec: {location: europe-west1-b, size: 20}}`
	diskURL      = machineZone + "/disks/orders"
)

func TestDiskOnlyGrows(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(machineManifest(b, diskManifest))[0]
		b.Calls()
		b.Do("POST "+diskURL+"/resize", `{"sizeGb": "50"}`)
		b.Wait(time.Hour)
		b.RequireReason(key, engine.UpdateFailed, "has 50 GB and cannot shrink to 20")
		assert.Empty(t, machineWrites(b))

		b.Converge(machineManifest(b, diskManifest, `spec: {size: 60}`))
		assert.Equal(t, []string{"resize"}, machineWrites(b))
	})
}

func TestDiskImageSpellings(t *testing.T) {
	const own, public = "test-project/global/images/base-1", "debian-cloud/global/images/debian-13-v20260101"
	for spelled, image := range map[string]string{
		"base-1": own, "base": own, "family/base": own, "test-project/base": own, "test-project/base-1": own,
		"global/images/base-1": own, "global/images/family/base": own,
		"debian-13": public, "debian-13-v20260101": public, "debian-cloud/debian-13": public,
		"https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/family/debian-13": public,
	} {
		t.Run(spelled, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				release := func(name string) {
					b.Do("POST compute.googleapis.com/compute/v1/projects/test-project/global/images",
						`{"name": "`+name+`", "family": "base", "rawDisk": {"source": "https://storage.googleapis.com/b/o.tar.gz"}}`)
				}
				release("base-1")
				key := b.Converge(machineManifest(b, diskManifest, `spec: {imageRef: {external: "`+spelled+`"}}`))[0]
				assert.Equal(t, "https://www.googleapis.com/compute/v1/projects/"+image, driver.Text(b.Do("GET "+diskURL, nil), "sourceImage"))

				release("base-2")
				b.LoseLedger()
				b.RequireReady(key)

				editMachine(b, diskManifest, `spec: {imageRef: {external: projects/test-project/global/images/base-2}}`)
				b.RequireReason(key, engine.UpdateFailed, "immutable field(s): spec.imageRef")
			})
		})
	}
}

func TestADiskCannotChangeItsSystem(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(machineManifest(b, diskManifest, `spec: {imageRef: {external: debian-13}}`))
		key := editMachine(b, diskManifest, `spec: {imageRef: {external: ubuntu-2404-lts}}`)
		b.RequireReason(key, engine.UpdateFailed, "immutable field(s): spec.imageRef")
	})
}

func TestDiskKeysAreNeverShown(t *testing.T) {
	const first, second = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=", "ZmVkY2JhOTg3NjU0MzIxMGZlZGNiYTk4NzY1NDMyMTA="
	const fromSecret = `spec: {diskEncryptionKey: {rawKey: {valueFrom: {secretKeyRef: {name: disk, key: key}}}}}`
	testbed.Run(t, func(b *testbed.Bed) {
		shown := func(key engine.Key) string {
			obj := b.Object(key)
			return fmt.Sprint(obj.Annotations, obj.Status, obj.Condition, b.Events(key))
		}
		b.PutSecret("disk", map[string]string{"key": "not-a-key"})
		key := editMachine(b, diskManifest, fromSecret)
		b.RequireReason(key, engine.UpdateFailed, "256 bits")
		assert.NotContains(t, shown(key), "not-a-key")

		editMachine(b, diskManifest, `spec: {sourceImageEncryptionKey: {rawKey: nor-this}}`)
		b.RequireReason(key, engine.UpdateFailed, "256 bits")
		assert.NotContains(t, shown(key), "nor-this")

		b.PutSecret("disk", map[string]string{"key": first})
		b.Converge(machineManifest(b, diskManifest, fromSecret))
		b.Calls()
		b.PutSecret("disk", map[string]string{"key": second})
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "encrypted with another key")
		assert.Empty(t, machineWrites(b))
		assert.NotRegexp(t, first+"|"+second, shown(key))
	})
}
