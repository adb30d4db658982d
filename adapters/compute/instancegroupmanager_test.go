package compute_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	managedGroupURL      = machineZone + "/instanceGroupManagers/web"
	managedGroupManifest = `{kind: ComputeInstanceGroupManager, metadata: {name: web}, spec: {location: europe-west1-b, instanceTemplateRef: {name: web}}}`
)

func withManagedGroupTemplate(t *testing.T, test func(b *testbed.Bed, size func() string)) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(machineManifest(b, `
kind: ComputeInstanceTemplate
metadata: {name: web}
spec: {machineType: e2-small, disk: [{sourceImageRef: {external: debian-13}}]}`))
		test(b, func() string { return driver.Text(b.Do("GET "+managedGroupURL, nil), "targetSize") })
	})
}

func TestOmittedGroupSizeIsNeverSentBack(t *testing.T) {
	withManagedGroupTemplate(t, func(b *testbed.Bed, size func() string) {
		b.Converge(machineManifest(b, managedGroupManifest))
		b.Do("POST "+managedGroupURL+"/resize?size=9", nil)
		b.Converge(machineManifest(b, managedGroupManifest, `spec: {updatePolicy: {type: PROACTIVE}}`))
		b.Wait(time.Hour)
		assert.Equal(t, "9", size())
	})
}

func TestAutoscaledGroupSizeIsSentOnlyWhenEdited(t *testing.T) {
	withManagedGroupTemplate(t, func(b *testbed.Bed, size func() string) {
		key := b.Converge(machineManifest(b, managedGroupManifest, `spec: {targetSize: 2}`))[0]
		b.Do("PATCH "+managedGroupURL, `{"targetSize": 9, "status": {"autoscaler": "zones/europe-west1-b/autoscalers/web"}}`)
		b.Converge(machineManifest(b, managedGroupManifest, `spec: {targetSize: 2, updatePolicy: {type: PROACTIVE}}`))
		b.LoseLedger()
		assert.Equal(t, "9", size())

		b.Converge(machineManifest(b, managedGroupManifest, `spec: {targetSize: 20}`))
		assert.Equal(t, "20", size())
		b.Do("POST "+managedGroupURL+"/resize?size=12", nil)
		b.Wait(time.Hour)
		assert.Equal(t, "12", size())
		b.RequireReady(key)
	})
}
