package resourcemanager_test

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

const payments = `
apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
kind: Folder
metadata: {name: payments}
spec: {displayName: Payments, folderRef: {external: "300"}}`

func folders(b *testbed.Bed) []engine.JSON {
	return driver.Items(b.Do("GET "+manager+"/v3/folders?parent=folders/300", nil), "folders")
}

func requireTheOneFolder(b *testbed.Bed, key engine.Key) {
	b.T.Helper()
	b.RequireReady(key)
	require.Len(b.T, folders(b), 1)
	assert.Equal(b.T, folders(b)[0]["name"], b.Object(key).Status["name"])
}

func TestInterruptedCreateMakesOneFolder(t *testing.T) {
	slow := sandboxctl.Faults{OperationTime: 10 * time.Second}
	answerLost := slow
	answerLost.Rules = []sandboxctl.Rule{{Method: "POST", Path: "folders", Stage: sandboxctl.After, Drop: true, Times: 1}}
	for name, c := range map[string]struct {
		faults sandboxctl.Faults
		crash  func(*testbed.Bed)
	}{
		"restart during the operation":     {slow, (*testbed.Bed).Restart},
		"ledger lost during the operation": {slow, (*testbed.Bed).LoseLedger},
		"answer lost":                      {answerLost, (*testbed.Bed).Settle},
		"answer and ledger lost":           {answerLost, (*testbed.Bed).LoseLedger},
	} {
		t.Run(name, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				b.SetFaults(c.faults)
				key := b.Apply(payments)[0]
				b.Wait(time.Second)
				require.Empty(t, b.Object(key).Identity())
				c.crash(b)
				b.Wait(5 * time.Minute)
				requireTheOneFolder(b, key)
				assert.Len(t, b.Calls().Writes(), 1)
			})
		})
	}
}

func TestFolderIsAdoptedByDisplayNameUnlessItIsDeleted(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const body = `{"displayName": "Payments", "parent": "folders/300"}`
		b.Do("DELETE "+manager+"/v3/"+driver.Text(b.Do("POST "+manager+"/v3/folders", body), "response.name"), nil)
		b.Do("POST "+manager+"/v3/folders", body)
		requireTheOneFolder(b, b.Converge(payments)[0])
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestObjectDeletedMidCreateLeavesNoFolder(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Second})
		key := b.Apply(payments)[0]
		b.Wait(time.Second)
		b.Delete(key)
		b.LoseLedger()
		b.Wait(5 * time.Minute)
		assert.Empty(t, b.Keys())
		assert.Empty(t, folders(b))
	})
}
