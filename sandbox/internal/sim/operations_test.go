package sim_test

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// These collections have nothing but their names, so the tests see only what the tables give.
func init() {
	for api, names := range map[string][]string{
		"compute/v1":        {"addresses", "globalAddresses", "disks", "instances", "targetHttpProxies"},
		"sqladmin/v1beta4":  {"instances", "databases"},
		"container/v1beta1": {"projects.locations.clusters"},
		"redis/v1":          {"projects.locations.instances"},
		"dns/v1":            {"managedZones"},
	} {
		for _, name := range names {
			sim.Register(sim.Collection{API: api, Name: name})
		}
	}
}

const compute = "compute.googleapis.com/compute/v1/projects/p/"

func call(t *testing.T, cloud *sim.Cloud, want int, method, address, body string) sim.Object {
	t.Helper()
	recorder := httptest.NewRecorder()
	cloud.ServeHTTP(recorder, httptest.NewRequest(method, "https://"+strings.TrimPrefix(address, "https://"), strings.NewReader(body)))
	require.Equal(t, want, recorder.Code, recorder.Body.String())
	var answer sim.Object
	require.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &answer))
	return answer
}

func TestAnOperationTakesEffectWhenItEnds(t *testing.T) {
	for _, c := range []struct{ collection, query, body, operations string }{
		{compute + "global/addresses", "", `{"name": "x"}`, "/projects/p/global/operations/"},
		{compute + "regions/r/addresses", "", `{"name": "x"}`, "/regions/r/operations/"},
		{compute + "zones/z/disks", "", `{"name": "x"}`, "/zones/z/operations/"},
		{"sqladmin.googleapis.com/sql/v1beta4/projects/p/instances", "", `{"name": "x"}`, "/projects/p/operations/"},
		{"container.googleapis.com/v1beta1/projects/p/locations/l/clusters", "", `{"cluster": {"name": "x"}}`, "/locations/l/operations/"},
		{"redis.googleapis.com/v1/projects/p/locations/l/instances", "?instanceId=x", `{}`, "/locations/l/operations/"},
	} {
		for _, fails := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				cloud, faults, after := sim.New(0, nil), `{"operationTime": 60000000000}`, 200
				if fails {
					faults, after = `{"operationTime": 60000000000, "rules": [{"stage": "operation", "status": 500}]}`, 404
				}
				call(t, cloud, 200, "PUT", "sandbox/sandbox/faults", faults)
				op := call(t, cloud, 200, "POST", c.collection+c.query, c.body)
				op.Default("selfLink", "redis.googleapis.com/v1/"+op.Str("name"))
				assert.Contains(t, op.Str("selfLink"), c.operations)
				state := func() (done, failed bool) {
					op := call(t, cloud, 200, "GET", op.Str("selfLink"), "")
					return op.Bool("done") || op.Str("status") == "DONE", op.Has("error")
				}

				time.Sleep(59 * time.Second)
				done, _ := state()
				assert.False(t, done, c.collection)
				call(t, cloud, 404, "GET", c.collection+"/x", "")
				call(t, cloud, 409, "POST", c.collection+c.query, c.body)

				time.Sleep(2 * time.Second)
				done, failed := state()
				assert.True(t, done, c.collection)
				assert.Equal(t, fails, failed, c.collection)
				call(t, cloud, after, "GET", c.collection+"/x", "")
			})
		}
	}
}

func TestARepeatedRequestGetsTheSameOperation(t *testing.T) {
	cloud := sim.New(0, nil)
	const insert = compute + "global/addresses?requestId=3f1c2a9e-0000-4000-8000-000000000001"
	first := call(t, cloud, 200, "POST", insert, `{"name": "x"}`)
	assert.Equal(t, "RUNNING", first["status"])
	assert.Equal(t, first["name"], call(t, cloud, 200, "POST", insert, `{"name": "x"}`)["name"])
	assert.Equal(t, "DONE", call(t, cloud, 200, "POST", first.Str("selfLink")+"/wait", "")["status"])
}

func TestComputeSetters(t *testing.T) {
	cloud := sim.New(0, nil)
	const vm, proxy = compute + "zones/z/instances/x", compute + "global/targetHttpProxies/x"
	call(t, cloud, 200, "POST", compute+"zones/z/instances", `{"name": "x"}`)
	labels := `{"labels": {"a": "b"}, "labelFingerprint": "` + call(t, cloud, 200, "GET", vm, "").Str("labelFingerprint") + `"}`
	call(t, cloud, 200, "POST", vm+"/setLabels", labels)
	call(t, cloud, 412, "POST", vm+"/setLabels", labels)
	call(t, cloud, 200, "POST", vm+"/setTags", `{"items": ["web"]}`)
	got := call(t, cloud, 200, "GET", vm, "")
	assert.Equal(t, "b", got.Str("labels.a"))
	assert.Equal(t, []string{"web"}, got.Strings("tags.items"))

	call(t, cloud, 200, "POST", compute+"global/targetHttpProxies", `{"name": "x"}`)
	call(t, cloud, 200, "POST", compute+"targetHttpProxies/x/setUrlMap", `{"urlMap": "m"}`)
	assert.Equal(t, "m", call(t, cloud, 200, "GET", proxy, "")["urlMap"])
}

func TestChildrenNeedAndKeepTheirParent(t *testing.T) {
	cloud := sim.New(0, nil)
	const instances = "sqladmin.googleapis.com/sql/v1beta4/projects/p/instances"
	call(t, cloud, 404, "POST", instances+"/x/databases", `{"name": "d"}`)
	call(t, cloud, 404, "GET", instances+"/x/databases", "")
	call(t, cloud, 200, "POST", instances, `{"name": "x"}`)
	call(t, cloud, 200, "POST", instances+"/x/databases", `{"name": "d"}`)
	call(t, cloud, 400, "DELETE", instances+"/x", "")
}

func TestTheClientWaitsForADNSOperation(t *testing.T) {
	server := httptest.NewServer(sim.New(0, nil))
	defer server.Close()
	const zones = "dns.googleapis.com/dns/v1/projects/p/managedZones"
	client := sandboxctl.New(server.URL)
	_, err := client.Do(t.Context(), "POST", zones, `{"name": "x"}`)
	require.NoError(t, err)
	op, err := client.Do(t.Context(), "PATCH", zones+"/x", `{"description": "new"}`)
	require.NoError(t, err)
	assert.Equal(t, "done", op["status"])
}
