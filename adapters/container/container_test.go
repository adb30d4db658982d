package container_test

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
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
	clustersURL = "container.googleapis.com/v1beta1/projects/" + testbed.Project + "/locations/europe-west1-b/clusters"
	clusterURL  = clustersURL + "/shop"
	poolURL     = clusterURL + "/nodePools/web"

	removeDefaultPool = `cnrm.cloud.google.com/remove-default-node-pool: "true"`
)

func object(kind, metadata, spec string) string {
	group := "container"
	if strings.HasPrefix(kind, "Compute") {
		group = "compute"
	}
	return "---\napiVersion: " + group + ".cnrm.cloud.google.com/v1beta1\nkind: " + kind + "\nmetadata: {" + metadata + "}\nspec: {" + spec + "}\n"
}

func cluster(annotations, spec string) string {
	return object("ContainerCluster", "name: shop, annotations: {"+annotations+"}", "location: europe-west1-b, initialNodeCount: 1, "+spec)
}

func pool(spec string) string {
	return object("ContainerNodePool", "name: web", "location: europe-west1-b, clusterRef: {name: shop}, "+spec)
}

// changes names each accepted write by its verb, or by the field of its update.
func changes(t *testing.T, calls sandboxctl.Calls) (names []string) {
	for _, call := range calls.Writes() {
		require.Less(t, call.Status, 300, "%s: %s", call, call.Error)
		name := strings.TrimPrefix(path.Ext(call.RPC), ".")
		if name == "update" {
			var body engine.JSON
			require.NoError(t, json.Unmarshal(call.Body, &body))
			if update, isCluster := body["update"].(engine.JSON); isCluster {
				body = update
			}
			delete(body, "etag")
			name = strings.Join(slices.Sorted(maps.Keys(body)), "+")
		}
		names = append(names, name)
	}
	return names
}

func requireLeftAlone(b *testbed.Bed, keys ...engine.Key) {
	b.T.Helper()
	b.Wait(25 * time.Minute)
	b.LoseLedger()
	require.Empty(b.T, b.Calls().Writes())
	b.RequireReady(keys...)
}

func TestAnEditIsAnOrderedSeriesThatSurvivesRestarts(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(cluster("", ""))
		b.SetFaults(sandboxctl.Faults{OperationTime: time.Minute})
		b.Calls()
		b.Apply(cluster("", `minMasterVersion: "1.34", nodeVersion: "1.34", networkPolicy: {enabled: true},
  addonsConfig: {configConnectorConfig: {enabled: true}, networkPolicyConfig: {disabled: false}},
  workloadIdentityConfig: {workloadPool: test-project.svc.id.goog}`))
		for range 8 {
			b.Wait(45 * time.Second)
			b.Stop()
			b.Start()
		}
		b.Wait(time.Minute)
		b.RequireReady(keys...)
		assert.Equal(t, []string{"desiredMasterVersion", "desiredWorkloadIdentityConfig", "desiredAddonsConfig", "nodeVersion", "setNetworkPolicy"}, changes(t, b.Calls()))

		b.SetFaults(sandboxctl.Faults{})
		b.Converge(cluster("", `networkPolicy: {enabled: false}, addonsConfig: {networkPolicyConfig: {disabled: true}}`))
		assert.Equal(t, []string{"setNetworkPolicy", "desiredAddonsConfig"}, changes(t, b.Calls()), "switching off goes the other way")
	})
}

func TestSomeoneElsesOperationIsAWait(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(cluster("", ""))
		b.SetFaults(sandboxctl.Faults{OperationTime: 3 * time.Minute})
		// As an ordinary caller, since an outsider's operations take no time.
		_, err := b.Cloud.WithToken("").Call(b.T.Context(), "PUT", clusterURL, `{"update": {"desiredMasterVersion": "1.34"}}`)
		require.NoError(t, err)
		key := b.Apply(pool("nodeCount: 1"))[0]
		b.Wait(time.Minute)
		b.RequireReason(key, engine.Updating, "incompatible operation")
		b.Wait(6 * time.Minute)
		b.RequireReady(key)
		assert.NotContains(t, b.Events(key), string(engine.UpdateFailed))
	})
}

func TestReorderedComponentsAndServerDefaultsAreNoDrift(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(cluster("", `monitoringConfig: {enableComponents: [SYSTEM_COMPONENTS, SCHEDULER, APISERVER]}`))
		live := b.Do("GET "+clusterURL, nil)
		require.Equal(t, []any{"APISERVER", "SCHEDULER", "SYSTEM_COMPONENTS"}, driver.Get(live, "monitoringConfig.componentConfig.enableComponents"))
		require.Equal(t, true, driver.Get(live, "monitoringConfig.managedPrometheusConfig.enabled"))
		assert.Equal(t, []string{"create"}, changes(t, b.Calls()))
		requireLeftAlone(b, keys...)
	})
}

func TestAutomaticUpgradesAreNotUndone(t *testing.T) {
	for name, versions := range map[string][2]string{
		"no version":     {},
		"older versions": {`minMasterVersion: "1.33", nodeVersion: 1.33.5-gke.1200`, `version: 1.33.5-gke.1200`},
	} {
		t.Run(name, func(t *testing.T) {
			testbed.Run(t, func(b *testbed.Bed) {
				keys := b.Converge(cluster("", "releaseChannel: {channel: REGULAR}, "+versions[0]) + pool("management: {autoUpgrade: true}, "+versions[1]))
				b.Calls()
				b.Do("PUT "+clusterURL, `{"update": {"desiredMasterVersion": "1.33.10-gke.7"}}`)
				b.Do("PUT "+clusterURL+"/nodePools/default-pool", `{"nodeVersion": "-"}`)
				b.Do("PUT "+poolURL, `{"nodeVersion": "-"}`)
				requireLeftAlone(b, keys...)
				assert.Equal(t, "1.33.10-gke.7", b.Object(keys[0]).Status["masterVersion"])
				assert.Equal(t, "1.33.10-gke.7", driver.Get(b.Object(keys[1]).Status, "observedState.version"))
			})
		})
	}
}

func TestACountThatTheAutoscalerOverruledStaysStaleUntilItIsEdited(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(cluster("", "") + pool("nodeCount: 2, autoscaling: {minNodeCount: 1, maxNodeCount: 5}"))
		b.Calls()
		b.Do("POST "+poolURL+":setSize", `{"nodeCount": 3}`)
		requireLeftAlone(b, keys...)

		b.Converge(pool("nodeCount: 2"))
		requireLeftAlone(b, keys...)

		b.Converge(pool("nodeCount: 2, autoscaling: {}"))
		assert.Equal(t, []string{"setAutoscaling"}, changes(t, b.Calls()))
		requireLeftAlone(b, keys...)

		b.Converge(pool("nodeCount: 4, autoscaling: {}"))
		b.Converge(pool("nodeCount: 2, autoscaling: {}"))
		assert.Equal(t, []string{"setSize", "setSize"}, changes(t, b.Calls()))
		assert.Equal(t, "2", driver.Text(b.Do("GET "+poolURL, nil), "initialNodeCount"))
	})
}

func TestAMissingInstanceGroupIsNotAMissingPool(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(cluster("", "") + pool("nodeCount: 2"))[1]
		b.SetFaults(sandboxctl.Faults{Rules: []sandboxctl.Rule{{Host: "compute.googleapis.com", Status: 404}}})
		b.Calls()
		b.Wait(25 * time.Minute)
		b.RequireReason(key, engine.UpdateFailed, "instance group")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestEachDependentStartsAsItsParentEnds(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const operation, longestPoll = 4 * time.Minute, 11 * time.Second
		b.SetFaults(sandboxctl.Faults{OperationTime: operation})
		keys := b.Apply(pool("nodeCount: 1") +
			cluster("", "networkRef: {name: shop}, subnetworkRef: {name: nodes}") +
			object("ComputeSubnetwork", "name: nodes", "region: europe-west1, ipCidrRange: 10.0.0.0/20, networkRef: {name: shop}") +
			object("ComputeNetwork", "name: shop", "autoCreateSubnetworks: false"))
		b.Wait(4 * (operation + longestPoll))
		b.RequireReady(keys...)
		writes := b.Calls().Writes()
		require.Len(t, writes, 4)
		for i := range 3 {
			assert.WithinDuration(t, writes[i].Time.Add(operation), writes[i+1].Time, longestPoll, "%s", writes[i+1])
		}
	})
}

func TestACreateThatOutlivesItsControllerIsFinished(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Minute})
		keys := b.Apply(cluster(removeDefaultPool, "nodeConfig: {machineType: e2-small}") + pool("nodeConfig: {machineType: n2-standard-8}"))
		b.Wait(5 * time.Minute)
		b.Restart()
		b.RequireReason(keys[0], engine.Updating, "in progress")
		b.Wait(30 * time.Minute)
		b.RequireReady(keys...)
		assert.Equal(t, []string{"create", "delete", "create"}, changes(t, b.Calls()))
		assert.False(t, b.Exists(clusterURL+"/nodePools/default-pool"))
		require.Equal(t, "n2-standard-8", driver.Get(b.Do("GET "+clusterURL, nil), "nodeConfig.machineType"), "the API shows the other pool's")
		requireLeftAlone(b, keys...)
	})
}

func TestAFailedCreateReachesStatus(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.SetFaults(sandboxctl.Faults{OperationTime: 10 * time.Minute, Rules: []sandboxctl.Rule{
			{Method: "POST", Stage: sandboxctl.InOperation, Status: 400, Message: "the zone has no such machines"},
		}})
		key := b.Apply(cluster("", ""))[0]
		b.Wait(11 * time.Minute)
		assert.False(t, b.Object(key).Ready())
		assert.Contains(t, b.Events(key), "the zone has no such machines")
	})
}

func TestAnAdoptedClusterKeepsItsDefaultPool(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Do("POST "+clustersURL, `{"cluster": {"name": "shop", "initialNodeCount": 3}}`)
		b.Converge(cluster(removeDefaultPool, ""))
		assert.Equal(t, []string{"setResourceLabels"}, changes(t, b.Calls()))
	})
}

func TestAPoolElsewhereThanItsClusterIsRefused(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		b.Converge(cluster("", ""))
		b.Calls()
		key := b.Apply(object("ContainerNodePool", "name: web", "location: europe-west4, clusterRef: {name: shop}"))[0]
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "spec.location")
		assert.Empty(t, b.Calls().Writes())
	})
}

func TestSlowOperationsDoNotDelayARepair(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		const firewallURL = "compute.googleapis.com/compute/v1/projects/" + testbed.Project + "/global/firewalls/web"
		b.Converge(object("ComputeNetwork", "name: shop", "autoCreateSubnetworks: false") +
			object("ComputeFirewall", "name: web", "networkRef: {name: shop}, sourceRanges: [10.0.0.0/8], allow: [{protocol: tcp}]"))
		b.SetFaults(sandboxctl.Faults{OperationTimeByHost: map[string]time.Duration{"container.googleapis.com": time.Hour}})
		b.Calls()
		for i := range 60 {
			b.Apply(object("ContainerCluster", "name: shop-"+strconv.Itoa(i), "location: europe-west1, enableAutopilot: true"))
		}
		b.Wait(time.Minute)
		require.Len(t, b.Calls().Writes(), 60)

		b.Do("PATCH "+firewallURL, `{"sourceRanges": ["0.0.0.0/0"]}`)
		b.Wait(time.Second)
		assert.Equal(t, []any{"10.0.0.0/8"}, b.Do("GET "+firewallURL, nil)["sourceRanges"])
	})
}
