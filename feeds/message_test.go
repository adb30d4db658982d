package feeds

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
)

const orders engine.Name = "//pubsub.googleapis.com/projects/shop/topics/orders"

func assetMessage(name engine.Name, inside, beside string) string {
	return fmt.Sprintf(`{"asset": {"name": %q, "assetType": "pubsub.googleapis.com/Topic", "updateTime": "2026-01-02T03:04:05Z" %s} %s}`, name, inside, beside)
}

func auditMessage(service, method, resource, inside, beside string) string {
	return fmt.Sprintf(`{"logName": "projects/shop/logs/cloudaudit.googleapis.com%%2Factivity", "timestamp": "2026-01-02T03:04:05Z",
		"resource": {"labels": {"location": "us-east1"}},
		"protoPayload": {"serviceName": "%s.googleapis.com", "methodName": %q, "resourceName": %q,
			"authenticationInfo": {"principalEmail": "someone@example.com"} %s} %s}`, service, method, resource, inside, beside)
}

func topicUpdate(inside, beside string) string {
	return auditMessage("pubsub", "google.pubsub.v1.Publisher.UpdateTopic", "projects/shop/topics/orders", inside, beside)
}

func both(name engine.Name) []engine.Name { return []engine.Name{name, name.Policy()} }

var hints = []struct {
	message string
	names   []engine.Name
	deleted bool
}{
	{assetMessage(orders, `, "resource": {"data": {}}`, ""), []engine.Name{orders}, false},
	{assetMessage(orders, `, "iamPolicy": {}`, ""), []engine.Name{orders.Policy()}, false},
	{assetMessage(orders, "", `, "priorAsset": {"iamPolicy": {}}`), []engine.Name{orders.Policy()}, false},
	{assetMessage(orders, "", ""), both(orders), false},
	{assetMessage(orders, "", `, "deleted": true, "priorAsset": {"resource": {}}`), both(orders), true},
	{assetMessage(orders, "", `, "deleted": true, "priorAsset": {"iamPolicy": {}}`), both(orders), false},
	{assetMessage("", "", `, "deleted": true, "priorAsset": {"name": "//a/b"}`), both("//a/b"), true},
	{assetMessage(orders, `, "resource": {}`, `, "window": {"startTime": "noon"}`), []engine.Name{orders}, false},
	{assetMessage("//s/projects/42/secrets/x", `, "iamPolicy": {}`, ""), []engine.Name{"//s/projects/42/secrets/x#policy", "//s/projects/-/secrets/x#policy"}, false},

	{topicUpdate(`, "status": {}`, ""), []engine.Name{orders}, false},
	{topicUpdate("", `, "operation": {"first": true, "last": true}`), []engine.Name{orders}, false},
	{auditMessage("pubsub", "google.pubsub.v1.Publisher.DeleteTopic", "projects/shop/topics/orders", "", ""), both(orders), true},
	{auditMessage("storage", "storage.buckets.delete", "projects/_/buckets/b", "", ""), both("//storage.googleapis.com/b"), true},
	{auditMessage("storage", "storage.setIamPermissions", "projects/_/buckets/b", "", ""), []engine.Name{"//storage.googleapis.com/b#policy"}, false},
	{auditMessage("cloudresourcemanager", "SetIamPolicy", "projects/shop", "", ""), []engine.Name{"//cloudresourcemanager.googleapis.com/projects/shop#policy"}, false},
	{auditMessage("iam", "google.iam.admin.v1.SetIAMPolicy", "projects/-/serviceAccounts/7", "", ""), []engine.Name{"//iam.googleapis.com/projects/-/serviceAccounts/7#policy"}, false},
	{auditMessage("iam", "UpdateRole", "//iam.googleapis.com/projects/shop/roles/r", "", ""), []engine.Name{"//iam.googleapis.com/projects/shop/roles/r"}, false},
	{auditMessage("compute", "v1.compute.globalAddresses.delete", "projects/shop/global/addresses/a", "", ""), both("//compute.googleapis.com/projects/shop/global/addresses/a"), true},
	{auditMessage("dns", "dns.changes.create", "managedZones/z", "", ""), []engine.Name{"//dns.googleapis.com/projects/shop/managedZones/z"}, false},
	{auditMessage("cloudsql", "cloudsql.users.delete", "instances/i", "", ""), []engine.Name{"//cloudsql.googleapis.com/projects/shop/instances/i"}, false},
	{auditMessage("run", "ReplaceService", "namespaces/shop/services/s", "", ""), []engine.Name{"//run.googleapis.com/projects/shop/locations/us-east1/services/s"}, false},
}

func TestMessagesNameWhatChanged(t *testing.T) {
	for _, c := range hints {
		said, result := parse([]byte(c.message))
		require.Equal(t, actionable, result, c.message)
		assert.Equal(t, c.names, said.hint.Names, c.message)
		assert.Equal(t, c.deleted, said.hint.Deleted, c.message)
		assert.Equal(t, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), said.hint.Changed, c.message)
		assert.Equal(t, strings.Contains(c.message, "logName"), said.hint.Layer == engine.AuditLog, c.message)
	}
}

var nonHints = map[string]outcome{
	"You have successfully configured real time feed": plainText,
	"":                                    plainText,
	`{"asset": {"name": "//a/b"`:          malformed,
	`{"asset": 7}`:                        malformed,
	`{}`:                                  malformed,
	assetMessage("topics/orders", "", ""): malformed,
	assetMessage(orders+engine.Name(strings.Repeat("s", maxNameBytes)), "", ""): malformed,
	auditMessage("pubsub", "UpdateTopic", "", "", ""):                           malformed,

	topicUpdate("", `, "operation": {"first": true}`):                     ignored,
	topicUpdate(`, "status": {"code": 7}`, ""):                            ignored,
	strings.Replace(topicUpdate("", ""), "activity", "data_access", 1):    ignored,
	`{"logName": "projects/shop/logs/stdout", "textPayload": "Started."}`: ignored,
}

func TestOtherMessagesGiveNoHint(t *testing.T) {
	for message, want := range nonHints {
		said, result := parse([]byte(message))
		assert.Equal(t, want, result, message)
		assert.Zero(t, said, message)
	}
}

func TestTheActorIsNeverHoldfast(t *testing.T) {
	for agent, want := range map[string]string{"gcloud": "someone@example.com", "holdfast/1.2,gzip(gfe)": ""} {
		said, result := parse([]byte(topicUpdate(fmt.Sprintf(`, "requestMetadata": {"callerSuppliedUserAgent": %q}`, agent), "")))
		require.Equal(t, actionable, result)
		assert.Equal(t, want, said.hint.Actor)
	}
}

func requireBounded(t *testing.T, said notice, result outcome) {
	require.Equal(t, result == actionable, len(said.hint.Names) > 0)
	require.LessOrEqual(t, len(said.hint.Names), 4)
	require.LessOrEqual(t, len(said.hint.Actor), maxActorBytes)
	for _, name := range said.hint.Names {
		require.True(t, strings.HasPrefix(string(name), "//"), name)
		require.LessOrEqual(t, len(name), maxNameBytes+len("#policy"))
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range hints {
		f.Add([]byte(c.message))
	}
	for message := range nonHints {
		f.Add([]byte(message))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		said, result := parse(data)
		requireBounded(t, said, result)
	})
}

func FuzzAuditEntry(f *testing.F) {
	f.Add("storage.googleapis.com", "storage.buckets.delete", "projects/_/buckets/b")
	f.Add("run.googleapis.com", "SetIamPolicy", "namespaces/42/services/s")
	f.Add("dns.googleapis.com", ".", "//")
	f.Fuzz(func(t *testing.T, service, method, resource string) {
		entry := logEntry{LogName: "projects/shop/logs/" + activityLog}
		entry.Payload.ServiceName, entry.Payload.MethodName, entry.Payload.ResourceName = service, method, resource
		entry.Resource.Labels.Location = "us-east1"
		said, result := entry.notice()
		requireBounded(t, said, result)
	})
}

func FuzzSpellings(f *testing.F) {
	f.Add(string(orders))
	f.Add("//a/projects/42")
	f.Fuzz(func(t *testing.T, text string) {
		name := engine.Name(text)
		if names := spellings(name, ofBoth); names != nil {
			require.Subset(t, names, both(name))
			require.Subset(t, append(both(name), both(name.AnyProject())...), names)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := `{` + strings.Repeat(`"field": {"value": "of a usual length", "list": [1, 2, 3]}, `, 30) + `"last": true}`
	for name, message := range map[string]string{
		"asset": assetMessage(orders, `, "resource": {"data": `+data+`}`, `, "priorAsset": {"resource": {"data": `+data+`}}`),
		"audit": topicUpdate(`, "request": `+data, ""),
	} {
		b.Run(name, func(b *testing.B) {
			message := []byte(message)
			b.SetBytes(int64(len(message)))
			b.ReportAllocs()
			for b.Loop() {
				if _, result := parse(message); result != actionable {
					b.Fatal(result)
				}
			}
		})
	}
}
