package dns_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

const (
	zoneURL = "dns.googleapis.com/dns/v1/projects/" + testbed.Project + "/managedZones/shop"
	zone    = `
apiVersion: dns.cnrm.cloud.google.com/v1beta1
kind: DNSManagedZone
metadata: {name: shop}
spec: {dnsName: example.org.}
`
)

func record(object, name, recordType, data string) string {
	return fmt.Sprintf(`---
apiVersion: dns.cnrm.cloud.google.com/v1beta1
kind: DNSRecordSet
metadata: {name: %s}
spec: {managedZoneRef: {name: shop}, name: %sexample.org., type: %s, ttl: 60, %s}
`, object, name, recordType, data)
}

func hosts(count int) string {
	var manifests strings.Builder
	for i := range count {
		host := fmt.Sprint("host-", i)
		manifests.WriteString(record(host, host+".", "A", fmt.Sprintf("rrdatas: [10.0.%d.%d]", i/256, i%256)))
	}
	return manifests.String()
}

func TestThousandsOfRecordsTakeAFewCalls(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.LogLevel.Set(slog.LevelError)
		b.Converge(zone)
		b.Calls()

		keys := b.Converge(hosts(4000))
		calls := b.Calls()
		t.Log(len(calls.Writes()), "writes and", len(calls.Reads()), "reads")
		require.LessOrEqual(t, len(calls.Writes()), 40, "at least 100 records to a change")
		require.LessOrEqual(t, len(calls.Reads()), 400)
		require.True(t, b.Exists(zoneURL+"/rrsets/host-3999.example.org./A"))

		b.Wait(10 * time.Minute)
		calls = b.Calls()
		require.Empty(t, calls.Writes())
		require.NotEmpty(t, calls.Matching("/rrsets"))
		require.LessOrEqual(t, len(calls), 20, "a sweep lists the zone")
		b.RequireReady(keys...)
	})
}

func TestABadRecordFailsAlone(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(zone)
		keys := b.Apply(record("bad", "bad.", "A", "rrdatas: [not-an-address]") + hosts(40))
		b.Settle()
		b.RequireReason(keys[0], engine.UpdateFailed, "not-an-address")
		b.RequireReady(keys[1:]...)
	})
}

func TestCoOwnersAddTheirRecordOnce(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(zone)
		b.Calls()
		keys := b.Converge(record("one", "www.", "A", "rrdatas: [10.0.0.1]") + record("two", "www.", "A", "rrdatas: [10.0.0.1]"))
		require.Len(t, b.Calls().Writes(), 1)

		b.Delete(keys[0])
		b.Settle()
		require.True(t, b.Exists(zoneURL+"/rrsets/www.example.org./A"))
	})
}

func TestARecordHoldsTheAllocatedAddress(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(zone + record("www", "www.", "A", "rrdatasRefs: [{kind: ComputeAddress, name: front}]") + `---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeAddress
metadata: {name: front}
spec: {location: global}
`)
		address := b.Do("GET compute.googleapis.com/compute/v1/projects/"+testbed.Project+"/global/addresses/front", nil)["address"]
		require.NotEmpty(t, address)
		require.Equal(t, []any{address}, b.Do("GET "+zoneURL+"/rrsets/www.example.org./A", nil)["rrdatas"])
	})
}

func TestTheZonesNameServersAreEditedButNeverDeleted(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const servers = "rrdatas: [ns.example.net.]"
		keys := b.Converge(zone + record("apex", "", "NS", servers) + record("delegation", "team.", "NS", servers))
		b.Delete(keys[1:]...)
		b.Settle()
		require.Equal(t, keys[:1], b.Keys())
		require.Equal(t, []any{"ns.example.net."}, b.Do("GET "+zoneURL+"/rrsets/example.org./NS", nil)["rrdatas"])
		require.False(t, b.Exists(zoneURL+"/rrsets/team.example.org./NS"))
	})
}

func TestOnlyForceDestroyDeletesAZoneWithRecords(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(zone)[0]
		var additions []driver.JSON
		for i := range 150 {
			additions = append(additions, driver.JSON{"name": fmt.Sprint("h", i, ".example.org."), "type": "A", "rrdatas": []string{"10.0.0.1"}})
		}
		b.Do("POST "+zoneURL+"/changes", driver.JSON{"additions": additions})

		b.Delete(key)
		b.Settle()
		require.Contains(t, b.Object(key).Condition.Message, "not empty")
		require.True(t, b.Exists(zoneURL+"/rrsets/h0.example.org./A"))

		b.Annotate(key, "cnrm.cloud.google.com/force-destroy", "true")
		b.Settle()
		require.Empty(t, b.Keys())
		require.False(t, b.Exists(zoneURL))
	})
}

func TestAZonesPolicyIsHeardOfByItsNumericID(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Hear(engine.AssetFeed)
		b.Do("POST "+strings.TrimSuffix(zoneURL, "/shop"), `{"name": "shop", "dnsName": "example.org."}`)
		b.Converge(`
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata: {name: reader}
spec: {resourceRef: {kind: DNSManagedZone, external: shop}, role: roles/dns.reader, member: "user:analyst@example.com"}
`)
		b.Do("POST "+zoneURL+":setIamPolicy", `{"policy": {}}`)
		b.Settle()
		require.Len(t, driver.Items(b.Do("POST "+zoneURL+":getIamPolicy", nil), "bindings"), 1)
	})
}
