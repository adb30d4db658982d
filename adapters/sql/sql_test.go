package sql_test

import (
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
	instancesURL = "sqladmin.googleapis.com/sql/v1beta4/projects/" + testbed.Project + "/instances"
	instanceURL  = instancesURL + "/shop"
)

func object(kind, metadata, spec string) string {
	return "---\napiVersion: sql.cnrm.cloud.google.com/v1beta1\nkind: " + kind + "\nmetadata: {" + metadata + "}\nspec: {" + spec + "}\n"
}

func instance(version, settings string) string {
	return object("SQLInstance", "name: shop", "databaseVersion: "+version+", settings: {"+settings+"}")
}

func child(kind, name, spec string) string {
	return object(kind, "name: "+name, "instanceRef: {name: shop}, "+spec)
}

var mysql = instance("MYSQL_8_0", "tier: db-f1-micro")

func live(b *testbed.Bed, path string) any { return driver.Get(b.Do("GET "+instanceURL, nil), path) }

func users(b *testbed.Bed) (names []string) {
	for _, user := range driver.Items(b.Do("GET "+instanceURL+"/users", nil), "items") {
		names = append(names, fmt.Sprint(user["name"], "@", user["host"]))
	}
	return names
}

func requireLeftAlone(b *testbed.Bed) {
	b.T.Helper()
	b.Wait(35 * time.Minute)
	require.Empty(b.T, b.Calls().Writes())
}

func TestChildrenOfOneInstanceTakeTurns(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(mysql)
		b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Second})
		b.Calls()
		var keys []engine.Key
		for i := range 13 {
			kind := map[bool]string{true: "SQLDatabase", false: "SQLUser"}[i < 5]
			keys = append(keys, b.Apply(child(kind, fmt.Sprint("child", i), ""))...)
		}
		b.Wait(5 * time.Minute)
		b.RequireReady(keys...)
		assert.Len(t, b.Calls().Writes(), 13, "none was refused and repeated")

		b.Wait(30 * time.Minute)
		b.Calls()
		b.Wait(30 * time.Minute)
		assert.LessOrEqual(t, len(b.Calls()), 4*3, "an idle sweep is one list of each kind")
	})
}

func TestABusyInstanceIsAWait(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(mysql)
		b.SetFaults(sandboxctl.Faults{OperationTime: 2 * time.Minute})
		// As an ordinary caller, since an outsider's operations take no time.
		_, err := b.Cloud.WithToken("").Call(b.T.Context(), "POST", instanceURL+"/databases", `{"name": "theirs"}`)
		require.NoError(t, err)
		key := b.Apply(child("SQLUser", "app", ""))[0]
		b.Wait(time.Minute)
		b.RequireReason(key, engine.Updating, "already in progress")
		b.Wait(5 * time.Minute)
		b.RequireReady(key)
		assert.NotContains(t, b.Events(key), string(engine.UpdateFailed))
	})
}

func TestAnEditionThatIsNeverReturnedIsNotSentForEver(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{Unstored: []sandboxctl.Field{{Host: "sqladmin.googleapis.com", Path: "settings.edition"}}})
		key := b.Converge(instance("POSTGRES_15", "tier: db-g1-small, edition: ENTERPRISE"))[0]
		require.Nil(t, live(b, "settings.edition"))
		assert.Len(t, b.Calls().Writes(), 1, "no edition means ENTERPRISE")
		requireLeftAlone(b)

		b.Apply(instance("POSTGRES_15", "tier: db-g1-small, edition: ENTERPRISE_PLUS"))
		b.Settle()
		assert.Len(t, b.Calls().Writes(), 1)
		requireLeftAlone(b)
		b.RequireReason(key, engine.UpdateFailed, "did not keep spec.settings.edition")
	})
}

func TestAStoppedInstanceIsStartedThenUpgradedStepByStep(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(instance("POSTGRES_15", "tier: db-g1-small"))
		b.Converge(instance("POSTGRES_15", "tier: db-g1-small, activationPolicy: NEVER"))
		b.Calls()
		b.Converge(instance("POSTGRES_16", "tier: db-perf-optimized-N-2, edition: ENTERPRISE_PLUS, activationPolicy: ALWAYS, diskSize: 50"))
		writes := b.Calls().Writes()
		require.Len(t, writes, 4)
		assert.JSONEq(t, `{"settings": {"activationPolicy": "ALWAYS", "settingsVersion": "2"}}`, string(writes[0].Body))
		assert.JSONEq(t, `{"databaseVersion": "POSTGRES_16"}`, string(writes[1].Body))
		assert.JSONEq(t, `{"settings": {"edition": "ENTERPRISE_PLUS", "tier": "db-perf-optimized-N-2", "settingsVersion": "4"}}`, string(writes[2].Body))
		assert.Equal(t, "50", live(b, "settings.dataDiskSizeGb"))
	})
}

func TestAWriteThatLosesARaceIsPlannedAgain(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(mysql)[0]
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Method: "PATCH", Times: 1, Delay: 2 * time.Second}}})
		b.Calls()
		b.Apply(instance("MYSQL_8_0", "tier: db-g1-small"))
		b.Wait(time.Second)
		b.Do("PATCH "+instanceURL, `{"settings": {"deletionProtectionEnabled": true}}`)
		b.Settle()
		b.RequireReady(key)
		writes := b.Calls().Writes()
		require.Len(t, writes, 2)
		assert.Equal(t, 412, writes[0].Status)
		assert.Equal(t, true, live(b, "settings.deletionProtectionEnabled"))
	})
}

func TestWhatCloudSQLMovesForwardIsNotMovedBack(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(object("SQLInstance", "name: shop",
			"databaseVersion: MYSQL_8_0, maintenanceVersion: MYSQL_8_0_37.R20240101.00_05, settings: {tier: db-f1-micro, diskSize: 20}"))
		b.Calls()
		b.Do("PATCH "+instanceURL, `{"settings": {"dataDiskSizeGb": "100"}}`)
		b.Do("PATCH "+instanceURL, `{"databaseVersion": "MYSQL_8_0_41"}`)
		b.Do("PATCH "+instanceURL, `{"maintenanceVersion": "MYSQL_8_0_41.R20250101.00_01"}`)
		requireLeftAlone(b)
		b.RequireReady(keys...)
	})
}

func TestUnmanagedFieldsKeepTheirLiveValues(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const metadata = "name: shop, annotations: {cnrm.cloud.google.com/unmanaged: 'spec.settings.tier,spec.settings.backupConfiguration'}"
		b.Converge(object("SQLInstance", metadata, "settings: {tier: db-f1-micro, backupConfiguration: {enabled: false}}"))
		b.Do("PATCH "+instanceURL, `{"settings": {"tier": "db-g1-small", "backupConfiguration": {"enabled": true}}}`)
		b.Converge(object("SQLInstance", metadata, "settings: {tier: db-f1-micro, backupConfiguration: {enabled: false}, diskSize: 30}"))
		assert.Equal(t, "30", live(b, "settings.dataDiskSizeGb"))
		assert.Equal(t, "db-g1-small", live(b, "settings.tier"))
		assert.Equal(t, true, live(b, "settings.backupConfiguration.enabled"))
	})
}

func TestAnExportedInstanceIsAdoptedWithNoWrite(t *testing.T) {
	for name, labels := range map[string]string{"made by Config Connector": `"managed-by-cnrm": "true"`, "made by hand": `"team": "shop"`} {
		t.Run(name, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				b.Do("POST "+instancesURL, `{"name": "shop", "settings": {"tier": "db-g1-small", "availabilityType": "REGIONAL", "userLabels": {`+labels+`},
					"databaseFlags": [{"name": "slow_query_log", "value": "on"}], "insightsConfig": {"queryInsightsEnabled": true},
					"ipConfiguration": {"requireSsl": true, "authorizedNetworks": [{"value": "198.51.100.4"}]}}}`)
				exported, err := testbed.Catalog().Export(b.T.Context(), b.Clients, "SQLInstance", "//sqladmin.googleapis.com/projects/"+testbed.Project+"/instances/shop", "")
				require.NoError(t, err)
				b.Converge(testbed.Stream(engine.JSON{"kind": "SQLInstance", "spec": exported.Spec, "metadata": engine.JSON{"name": "shop", "labels": exported.Labels}}))
				assert.Empty(t, b.Calls().Writes())
				assert.Equal(t, []string{"root@%"}, users(b))
			})
		})
	}
}

func TestOnlyARootWithoutAPasswordIsDropped(t *testing.T) {
	for spec, left := range map[string][]string{"": nil, "rootPassword: {value: kept-safe}": {"root@%"}} {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(object("SQLInstance", "name: shop", "databaseVersion: MYSQL_8_0, settings: {tier: db-f1-micro}, "+spec))
			assert.Equal(t, left, users(b))
		})
	}
}

func TestAReplicaIsNeverPromoted(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST "+instancesURL, `{"name": "other", "databaseVersion": "POSTGRES_15", "settings": {"tier": "db-g1-small"}}`)
		b.Do("POST "+instancesURL, `{"name": "shop", "databaseVersion": "POSTGRES_15", "masterInstanceName": "other", "settings": {"tier": "db-g1-small"}}`)
		key := b.Apply(object("SQLInstance", "name: shop", "instanceType: CLOUD_SQL_INSTANCE, settings: {tier: db-g1-small}"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "spec.instanceType")
		require.Equal(t, "READ_REPLICA_INSTANCE", live(b, "instanceType"))

		b.Do("POST "+instanceURL+"/promoteReplica", nil)
		b.Settle()
		b.RequireReady(key)
	})
}

func TestAPasswordIsSentOnAdoptionAndWhenItsSecretChanges(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(mysql)
		b.Do("POST "+instanceURL+"/users", `{"name": "app", "host": "%", "password": "theirs"}`)
		b.Calls()
		b.PutSecret("login", map[string]string{"password": "first-secret"})
		key := b.Converge(child("SQLUser", "app", "password: {valueFrom: {secretKeyRef: {name: login, key: password}}}"))[0]
		b.PutSecret("login", map[string]string{"password": "second-secret"})
		b.Settle()
		b.LoseLedger()
		b.Wait(35 * time.Minute)

		writes := b.Calls().Writes()
		require.Len(t, writes, 2)
		assert.Contains(t, string(writes[0].Body), `"password":"first-secret"`)
		assert.Contains(t, string(writes[1].Body), `"password":"second-secret"`)
		b.RequireReady(key)
		assert.NotRegexp(t, "(first|second)-secret", fmt.Sprint(*b.Object(key), b.Events(key)))
	})
}

func TestUsersAreToldApartByHostAndFoundByAddress(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(mysql + child("SQLUser", "inside", "resourceID: app, host: 10.%") + child("SQLUser", "anywhere", "resourceID: app, host: '%'") +
			child("SQLUser", "robot", "resourceID: robot@test-project.iam.gserviceaccount.com, type: CLOUD_IAM_SERVICE_ACCOUNT"))
		require.ElementsMatch(t, []string{"app@10.%", "app@%", "robot@%"}, users(b))
		b.Delete(keys[1], keys[3])
		b.Settle()
		assert.Equal(t, []string{"app@%"}, users(b))
	})
}

func TestChildrenOfAStoppedOrDeletedInstance(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST "+instancesURL, `{"name": "shop", "settings": {"tier": "db-g1-small"}}`)
		keys := b.Converge(object("SQLDatabase", "name: orders", "instanceRef: {external: shop}") + object("SQLUser", "name: app", "instanceRef: {external: shop}"))
		b.Do("PATCH "+instanceURL, `{"settings": {"activationPolicy": "NEVER"}}`)
		b.Settle()
		for _, key := range keys {
			b.RequireReason(key, engine.UpdateFailed, "is stopped")
		}
		b.Do("DELETE "+instanceURL, nil)
		b.Delete(keys...)
		b.Settle()
		assert.Empty(t, b.Keys())
	})
}

func TestAnAbandonedDatabaseStays(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(mysql + child("SQLDatabase", "orders", "deletionPolicy: ABANDON"))
		b.Delete(keys[1])
		b.Settle()
		assert.Equal(t, keys[:1], b.Keys())
		assert.True(t, b.Exists(instanceURL+"/databases/orders"))
	})
}

func TestDeletionProtectionIsNotSwitchedOff(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(instance("POSTGRES_15", "tier: db-g1-small, deletionProtectionEnabled: true"))[0]
		b.Delete(key)
		b.Settle()
		b.RequireReason(key, engine.DeleteFailed, "deletion protection")
		assert.True(t, b.Exists(instanceURL))
	})
}

func TestAnOperationThatNobodyPollsBlocksNobody(t *testing.T) {
	t.Run("a user is deleted just after its instance", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			keys := b.Converge(mysql + child("SQLUser", "app", ""))
			b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Second})
			b.Delete(keys[0])
			b.Wait(time.Second)
			b.Delete(keys[1])
			b.Wait(2 * time.Minute)
			assert.Empty(t, b.Keys())
		})
	})
	t.Run("a sibling is broken while it is being made", func(t *testing.T) {
		testbed.Run(t, func(b *testbed.Bed) {
			b.Converge(mysql)
			b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Second})
			first := b.Apply(child("SQLDatabase", "first", ""))
			b.Wait(time.Second)
			b.Annotate(first[0], "holdfast.dev/mode", "nonsense")
			second := b.Apply(child("SQLDatabase", "second", ""))
			b.Wait(2 * time.Minute)
			b.RequireReady(second...)
		})
	})
}
