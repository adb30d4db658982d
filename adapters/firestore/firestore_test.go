package firestore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	indexes  = "firestore.googleapis.com/v1/projects/" + testbed.Project + "/databases/shop/collectionGroups/orders/indexes"
	database = `
apiVersion: firestore.cnrm.cloud.google.com/v1beta1
kind: FirestoreDatabase
metadata: {name: shop}
spec: {locationID: eur3}
`
)

func index(name, lastOrder string) string {
	return fmt.Sprintf(`---
apiVersion: firestore.cnrm.cloud.google.com/v1beta1
kind: FirestoreIndex
metadata: {name: %s}
spec: {database: shop, collection: orders, fields: [{fieldPath: buyer, order: ASCENDING}, {fieldPath: day, order: %s}]}
`, name, lastOrder)
}

func TestAnIndexIsFoundAgainWhenTheAnswerToItsCreateIsLost(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(database)
		b.Converge(index("oldest-first", "ASCENDING"))
		b.Calls()
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Method: "POST", Path: "/indexes", Stage: "after", Drop: true, Times: 1}}})
		key := b.Apply(index("newest-first", "DESCENDING"))[0]
		b.Wait(time.Millisecond)
		b.LoseLedger()

		b.RequireReady(key)
		require.Len(t, b.Calls().Writes(), 1)
		require.Len(t, driver.Items(b.Do("GET "+indexes, nil), "indexes"), 2)
		live := b.Do("GET firestore.googleapis.com/v1/"+driver.Text(b.Object(key).Status, "name"), nil)
		require.Equal(t, "DESCENDING", driver.Items(live, "fields")[1]["order"])
	})
}

func TestAnIndexIsNeverReplaced(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(database)
		key := b.Converge(index("by-day", "ASCENDING"))[0]
		b.Calls()
		b.Apply(index("by-day", "DESCENDING"))
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "immutable field(s): spec.fields")
		require.Empty(t, b.Calls().Writes())
	})
}

func TestTimePassingDoesNotRewriteADatabasesStatus(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(database)
		b.Writes()
		b.Wait(time.Hour)
		require.Zero(t, b.Writes())
	})
}
