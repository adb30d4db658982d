package monitoring_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
)

func TestConditionsKeepTheirNamesThroughAnEdit(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		apply := func(titles ...string) []driver.JSON {
			var conditions []string
			for i, title := range titles {
				conditions = append(conditions, fmt.Sprintf(`{displayName: %s, conditionPrometheusQueryLanguage: {query: up < %d}}`, title, i))
			}
			key := b.Converge(manifest(policies.kind, "shop", "displayName: Down, combiner: OR, conditions: ["+strings.Join(conditions, ",")+"]"))[0]
			return driver.Items(b.Do("GET "+host+"/v3/"+nameOf(b, key), nil), "conditions")
		}
		before, after := apply("Few"), apply("None", "Few", "Few")
		require.Len(t, after, 3)
		assert.Equal(t, before[0]["name"], after[1]["name"])
	})
}

func TestAnInvalidPolicyIsNotReady(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		key := b.Converge(policies.manifest("shop"))[0]
		b.Do("PATCH "+host+"/v3/"+nameOf(b, key)+"?updateMask=validity", `{"validity": {"code": 3, "message": "no such metric"}}`)
		b.Settle()
		b.RequireReason(key, engine.UpdateFailed, "no such metric")
	})
}

func TestAChannelInUseGoesOnlyByForce(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		forced := manifest(channels.kind, "forced", channels.spec+", forceDelete: true")
		keys := b.Converge(channels.manifest("plain") + forced)
		kept, policy := nameOf(b, keys[0]), host+"/v3/"+policies.createTwin(b)
		b.Do("PATCH "+policy+"?updateMask=notificationChannels", driver.JSON{"notificationChannels": channels.names(b)})
		b.Delete(keys...)
		b.Settle()
		b.RequireReason(keys[0], engine.DeleteFailed, "still referenced")
		assert.Equal(t, []string{kept}, channels.names(b))
		assert.Equal(t, []any{kept}, b.Do("GET "+policy, nil)["notificationChannels"])
	})
}

func TestOnlyTheOwnProjectInAFilterIsNoDrift(t *testing.T) {
	testbed.Run(t, func(b *testbed.Bed) {
		keys := b.Converge(manifest("MonitoringService", "shop", "") + manifest("MonitoringServiceLevelObjective", "up",
			`serviceRef: {name: shop}, goal: 0.9, calendarPeriod: DAY, serviceLevelIndicator: {windowsBased: {goodBadMetricFilter: a=b}}`))
		const field = "serviceLevelIndicator.windowsBased.goodBadMetricFilter"
		for selected, repairs := range map[string]int{testbed.Project: 0, "elsewhere": 1} {
			b.Calls()
			patch := driver.JSON{}
			driver.Put(patch, field, "project = "+selected+"\n a=b")
			b.Do("PATCH "+host+"/v3/"+nameOf(b, keys[1])+"?updateMask="+field, patch)
			b.Settle()
			assert.Len(t, b.Calls().Writes(), repairs, selected)
		}
	})
}

// kubectl apply keeps a copy of an object in an annotation, and those hold 256 KiB.
func TestTheDashboardsCRDFitsInAnAnnotation(t *testing.T) {
	definition, err := testbed.Catalog().CRDs("MonitoringDashboard")
	require.NoError(t, err)
	stored, err := yaml.YAMLToJSON(definition)
	require.NoError(t, err)
	assert.Contains(t, string(stored), "perSeriesAligner")
	assert.Less(t, len(stored), 256<<10)
}
