package bigquery_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	datasets   = "bigquery.googleapis.com/bigquery/v2/projects/" + testbed.Project + "/datasets"
	datasetURL = datasets + "/shop"
	tableURL   = datasetURL + "/tables/orders"
)

func dataset(annotations, spec string) string {
	return fmt.Sprintf(`---
apiVersion: bigquery.cnrm.cloud.google.com/v1beta1
kind: BigQueryDataset
metadata: {name: shop, annotations: {%s}}
spec: {%s}
`, annotations, spec)
}

func table(annotations, columns string) string {
	return fmt.Sprintf(`---
apiVersion: bigquery.cnrm.cloud.google.com/v1beta1
kind: BigQueryTable
metadata: {name: orders, annotations: {%s}}
spec: {datasetRef: {name: shop}, schema: '[%s]'}
`, annotations, columns)
}

func TestAnAccessListThatIsOmittedOrIgnoredIsLeftToOthers(t *testing.T) {
	for title, manifest := range map[string]struct{ annotations, access string }{
		"omitted": {annotations: "cnrm.cloud.google.com/state-into-spec: merge"},
		"ignored": {"holdfast.dev/ignore-fields: spec.access", "access: [{role: OWNER, specialGroup: projectOwners}]"},
	} {
		t.Run(title, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				access, _ := b.Do("POST "+datasets, `{"datasetReference": {"datasetId": "shop"}}`)["access"].([]any)
				key := b.Converge(dataset(manifest.annotations, manifest.access))[0]
				spec := b.Object(key).Spec

				b.Calls()
				access = append(access, driver.JSON{"role": "READER", "userByEmail": "analyst@example.com"})
				granted := b.Do("PATCH "+datasetURL, driver.JSON{"access": access})["access"]
				b.Wait(time.Hour)
				require.Empty(t, b.Calls().Writes())
				require.Equal(t, spec, b.Object(key).Spec)

				b.Converge(dataset(manifest.annotations, "description: Edited, "+manifest.access))
				live := b.Do("GET "+datasetURL, nil)
				require.Equal(t, "Edited", live["description"])
				require.Equal(t, granted, live["access"])
			})
		})
	}
}

func TestTablesGoWithTheirDatasetOnlyWhenTold(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(dataset("", ""))[0]
		b.Do("POST "+datasetURL+"/tables", `{"tableReference": {"projectId": "test-project", "datasetId": "shop", "tableId": "orders"}}`)
		b.Delete(key)
		b.Settle()
		require.Contains(t, b.Object(key).Condition.Message, "still in use")
		require.True(t, b.Exists(tableURL))

		b.Annotate(key, "cnrm.cloud.google.com/delete-contents-on-destroy", "true")
		b.Settle()
		require.Empty(t, b.Keys())
		require.False(t, b.Exists(datasetURL))
	})
}

func TestPolicyTagsAreEnforcedUnlessUnmanaged(t *testing.T) {
	const (
		buyer     = `{"name": "buyer", "type": "RECORD", "fields": [{"name": "email", "type": "STRING"%s}]}`
		unmanaged = `cnrm.cloud.google.com/unmanaged: "spec.schema.fields.policyTags,spec.schema.fields.dataPolicies"`
	)
	plain, tagged := fmt.Sprintf(buyer, ""), fmt.Sprintf(buyer, `, "policyTags": {"names": ["personal"]}, "dataPolicies": [{"name": "mask"}]`)
	testbed.Run(t, func(b *testbed.Bed) {
		email := func() driver.JSON {
			return driver.Items(driver.Items(b.Do("GET "+tableURL, nil), "schema.fields")[0], "fields")[0]
		}
		b.Converge(dataset("", "") + table(unmanaged, plain))
		b.Calls()
		b.Do("PATCH "+tableURL, `{"schema": {"fields": [`+tagged+`]}}`)
		b.Settle()
		require.Empty(t, b.Calls().Writes())

		const town = `, {"name": "town", "type": "STRING"}`
		b.Converge(table(unmanaged, plain+town))
		require.Len(t, b.Calls().Writes(), 1)
		require.Equal(t, []any{"personal"}, driver.Get(email(), "policyTags.names"))
		require.Len(t, email()["dataPolicies"], 1)

		b.Converge(table(`cnrm.cloud.google.com/unmanaged: ""`, plain+town))
		require.Equal(t, driver.JSON{"name": "email", "type": "STRING"}, email())
	})
}

func TestASchemaThatCannotBeHadIsReportedAndTheTableKept(t *testing.T) {
	const id, town = `{"name": "id", "type": "INT64"}`, `, {"name": "town", "type": "STRING"}`
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(dataset("", "") + table("", id+town))[1]
		before := b.Do("GET "+tableURL, nil)
		for _, c := range []struct{ columns, message string }{
			{id, "town is missing"},
			{`{"name": "id", "type": "STRING"}` + town, "changed type"},
			{`{"name": "id"`, "spec.schema: must be a JSON list of columns"},
		} {
			b.Apply(table("", c.columns))
			b.Settle()
			b.RequireReason(key, engine.UpdateFailed, c.message)
			require.Equal(t, before, b.Do("GET "+tableURL, nil))
		}
	})
}

func TestAnEmptySchemaLeavesTheColumns(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(dataset("", "") + table("", `{"name": "id", "type": "INT64"}`))
		b.Calls()
		b.Converge(strings.Replace(table("", ""), "[]", "", 1))
		require.Empty(t, b.Calls().Writes())
	})
}

func TestATableHasAPolicyAndADatasetOnlyItsAccessList(t *testing.T) {
	const member = `---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata: {name: %[2]s}
spec: {resourceRef: {kind: %[1]s, name: %[2]s}, role: roles/bigquery.dataViewer, member: "user:analyst@example.com"}
`
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(dataset("", "") + table("", "") + fmt.Sprintf(member, "BigQueryTable", "orders"))
		require.Len(t, driver.Items(b.Do("POST "+tableURL+":getIamPolicy", nil), "bindings"), 1)

		key := b.Apply(fmt.Sprintf(member, "BigQueryDataset", "shop"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "has no IAM policy")
	})
}
