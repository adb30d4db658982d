package gcp

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func decode(t *testing.T, text string) (answer engine.JSON) {
	require.NoError(t, json.Unmarshal([]byte(text), &answer))
	return answer
}

func TestEveryStyleIsPolledOnItsOwnHost(t *testing.T) {
	const link = `"status": "RUNNING", "name": "op", "selfLink": "https://elsewhere.invalid/compute/v1/`
	for _, c := range []struct{ service, prefix, path, answer, want string }{
		{"redis", "v1", "", `{"name": "projects/shop/locations/l/operations/op", "done": false}`, "/v1/projects/shop/locations/l/operations/op"},
		{"cloudresourcemanager", "v3", "", `{"name": "operations/cp.1"}`, "/v3/operations/cp.1"},
		{"compute", "compute/v1", "", `{` + link + `projects/host/global/operations/op"}`, "/compute/v1/projects/host/global/operations/op"},
		{"compute", "compute/v1", "", `{` + link + `projects/shop/regions/r/operations/op"}`, "/compute/v1/projects/shop/regions/r/operations/op"},
		{"compute", "compute/v1", "", `{` + link + `locations/global/operations/op"}`, "/compute/v1/locations/global/operations/op"},
		{"compute", "compute/v1", "", `{"name": "op", "zone": "projects/shop/zones/z"}`, "/compute/v1/projects/shop/zones/z/operations/op"},
		{"sqladmin", "sql/v1beta4", "", `{"name": "op", "status": "PENDING"}`, "/sql/v1beta4/projects/shop/operations/op"},
		{"container", "v1beta1", "", `{"name": "op", "zone": "z", "status": "ABORTING"}`, "/v1beta1/projects/shop/locations/z/operations/op"},
		{"dns", "dns/v1", "dns/v1/projects/shop/managedZones/z", `{"id": "7", "status": "pending"}`, "/dns/v1/projects/shop/managedZones/z/operations/7"},
		{"dns", "dns/v1", "dns/v1/projects/shop/managedZones/z/changes", `{"id": "7", "status": "pending"}`, "/dns/v1/projects/shop/managedZones/z/changes/7"},
	} {
		host := c.service + ".googleapis.com"
		started := Progress(host, c.prefix, "shop", c.path, decode(t, c.answer))
		require.NoError(t, started.Failure, c.answer)

		s := serve(t, reply(200, c.answer))
		polled, err := s.client(t).Poll(t.Context(), started.Operation)
		require.NoError(t, err, c.answer)
		assert.Equal(t, started, polled)
		assert.Equal(t, host+c.want, s.calls()[0].host+s.calls()[0].uri)
	}
}

func TestFinishedOperations(t *testing.T) {
	for answer, want := range map[string]Status{
		`{"done": true}`: {},
		`{"done": true, "response": {"name": "folders/1"}}`: {Response: engine.JSON{"name": "folders/1"}, Target: "folders/1"},
		`{"status": "DONE", "targetLink": "link"}`:          {Target: "link"},
		`{"status": "done", "id": "7"}`:                     {},
	} {
		assert.Equal(t, want, Progress("x.googleapis.com", "v1", "shop", "", decode(t, answer)), answer)
	}
}

func TestDoneIsNotSuccess(t *testing.T) {
	compute := func(code, reason string) string {
		return `{"status": "DONE", "httpErrorStatusCode": ` + code + `, "error": {"errors": [{"code": "` + reason + `", "message": "why"}]}}`
	}
	for answer, want := range map[string]engine.Class{
		compute("400", "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE"):                        engine.InUse,
		compute("400", "RESOURCE_NOT_READY"):                                         engine.Busy,
		compute("403", "QUOTA_EXCEEDED"):                                             engine.Invalid,
		compute("403", "RATE_LIMIT_EXCEEDED"):                                        engine.Throttled,
		compute("503", "ZONE_RESOURCE_POOL_EXHAUSTED"):                               engine.Transient,
		`{"done": true, "error": {"code": 6, "message": "why"}}`:                     engine.Stale,
		`{"done": true, "error": {"code": 9, "message": "why"}}`:                     engine.Invalid,
		`{"status": "DONE", "statusMessage": "why"}`:                                 engine.Transient,
		`{"status": "DONE", "error": {"errors": [{"code": "X", "message": "why"}]}}`: engine.Transient,
	} {
		client := serve(t, reply(200, answer)).client(t)
		status, err := client.Poll(t.Context(), "https://compute.googleapis.com/compute/v1/projects/shop/global/operations/op#shop")
		require.NoError(t, err)
		assert.Empty(t, status.Operation)
		var failure *engine.Error
		require.ErrorAs(t, status.Failure, &failure, answer)
		assert.Equal(t, want, failure.Class, answer)
		assert.Equal(t, engine.Quota{Project: "shop", API: "compute", Write: true}, failure.Quota)
		assert.ErrorContains(t, failure, "why")
	}
}

func TestOperationsThatCannotBePolled(t *testing.T) {
	assert.ErrorContains(t, Progress("run.googleapis.com", "v2", "shop", "", engine.JSON{}).Failure, "no name")

	s := serve(t, reply(200, "{}"))
	for _, handle := range []engine.Operation{"", "op", "https://elsewhere.invalid/v1/operations/op"} {
		_, err := s.client(t).Poll(t.Context(), handle)
		assert.Equal(t, engine.Invalid, engine.ClassOf(err), handle)
	}
	assert.Empty(t, s.calls())
}

func TestAnOperationOutlivesItsClient(t *testing.T) {
	endpoint, control := simulate(t)
	require.NoError(t, control.SetFaults(t.Context(), sandboxctl.Faults{OperationTime: 20 * time.Millisecond}))
	fresh := func() *Client { return (&server{url: endpoint}).client(t) }
	request := Request{
		Method: http.MethodPost, Host: "compute.googleapis.com", Path: "compute/v1/projects/shop/global/networks",
		Body: engine.JSON{"name": "main", "autoCreateSubnetworks": false},
	}
	answer, err := fresh().Do(t.Context(), request)
	require.NoError(t, err)
	status := Progress(request.Host, "compute/v1", "shop", request.Path, answer)
	require.NotEmpty(t, status.Operation)
	for status.Operation != "" {
		time.Sleep(5 * time.Millisecond)
		status, err = fresh().Poll(t.Context(), status.Operation)
		require.NoError(t, err)
	}
	require.NoError(t, status.Failure)
	assert.Contains(t, status.Target, "projects/shop/global/networks/main")

	_, err = fresh().Do(t.Context(), request)
	assert.Equal(t, engine.Stale, engine.ClassOf(err))
}
