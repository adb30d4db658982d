package logging_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const api = "logging.googleapis.com/v2/"

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: logging.cnrm.cloud.google.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func TestBuiltInSinksAndBucketsAreEditedButNeverCreatedOrDeleted(t *testing.T) {
	for reference, parent := range map[string]string{
		"projectRef":        "projects/" + testbed.Project,
		"folderRef":         "folders/200000000002",
		"organizationRef":   sandboxctl.Organization,
		"billingAccountRef": "billingAccounts/0A0A0A-1B1B1B-2C2C2C",
	} {
		t.Run(reference, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				under := fmt.Sprintf("%s: {external: %s}, ", reference, parent)
				keys := b.Converge(
					manifest("LoggingLogBucket", "default", under+"resourceID: _Default, location: global, description: Edited") +
						manifest("LoggingLogBucket", "required", under+"resourceID: _Required, location: global") +
						manifest("LoggingLogSink", "default", under+"resourceID: _Default, disabled: true, destination: {loggingLogBucketRef: {name: default}}"))
				require.Equal(t, "Edited", b.Do("GET "+api+parent+"/locations/global/buckets/_Default", nil)["description"])
				require.Equal(t, true, b.Do("GET "+api+parent+"/sinks/_Default", nil)["disabled"])

				b.Delete(keys...)
				b.Settle()
				require.Empty(t, b.Keys())
				writes := b.Calls().Writes()
				require.Len(t, writes, 2)
				require.Empty(t, writes.Where(func(call sandboxctl.Call) bool { return call.Method != http.MethodPatch }))
			})
		})
	}
}

func TestADeletedBucketComesBackAndThenTakesItsSpec(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Delete(b.Converge(manifest("LoggingLogBucket", "shop", "location: global, retentionDays: 7"))...)
		b.Settle()
		b.Converge(manifest("LoggingLogBucket", "shop", "location: global, retentionDays: 14"))
		live := b.Do("GET "+api+"projects/"+testbed.Project+"/locations/global/buckets/shop", nil)
		require.Equal(t, "ACTIVE", live["lifecycleState"])
		require.EqualValues(t, 14, live["retentionDays"])
	})
}

func TestASinkKeepsItsUniqueWriter(t *testing.T) {
	const destination = "destination: {storageBucketRef: {external: archive}}, "
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(manifest("LoggingLogSink", "shop", destination))[0]
		b.Converge(manifest("LoggingLogSink", "shop", destination+"uniqueWriterIdentity: true"))
		writer := b.Object(key).Status["writerIdentity"]
		require.Contains(t, writer, "@gcp-sa-logging.")

		b.Converge(manifest("LoggingLogSink", "shop", destination+"uniqueWriterIdentity: false, filter: severity>INFO"))
		require.Equal(t, writer, b.Object(key).Status["writerIdentity"])
	})
}

func TestASinkHasOneDestination(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Apply(manifest("LoggingLogSink", "shop", "destination: {storageBucketRef: {external: a}, pubSubTopicRef: {external: b}}"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "exactly one")
		require.Empty(t, b.Calls().Writes())
	})
}
