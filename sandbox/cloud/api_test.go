package cloud_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/sandbox/cloud"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func TestBadRequestsAreRefused(t *testing.T) {
	w := newWorld(t)
	w.do("PUT", pubsub+"topics/orders", nil)
	w.do("PUT", pubsub+"subscriptions/worker", `{"topic": "projects/acme/topics/orders"}`)
	w.network("vpc")
	for _, c := range []struct {
		code                           int
		message, method, address, body string
	}{
		{404, "knows no method", "GET", pubsub + "queues/orders", ""},
		{404, "knows no method", "POST", pubsub + "topics/orders:explode", ""},
		{404, "knows no method", "GET", "nothing.googleapis.com/v1/projects/acme/topics/orders", ""},
		{501, "does not simulate", "POST", pubsub + "subscriptions/worker:seek", ""},
		{400, `"colour"`, "GET", pubsub + "topics/orders?colour=red", ""},
		{400, "pageSize", "GET", pubsub + "topics?pageSize=many", ""},
		{400, "page token", "GET", pubsub + "topics?pageToken=AAAA", ""},
		{400, "project", "GET", buckets, ""},
		{400, "JSON", "PUT", pubsub + "topics/new", `{"labels":`},
		{400, `"colour"`, "PUT", pubsub + "topics/new", `{"schemaSettings": {"colour": 1}}`},
		{400, "labels.a", "PUT", pubsub + "topics/new", `{"labels": {"a": true}}`},
		{400, "labels", "PUT", pubsub + "topics/new", `{"labels": {"example.com/team": "a"}}`},
		{400, "one of", "PUT", pubsub + "topics/new", `{"schemaSettings": {"encoding": "XML"}}`},
		{400, "google-duration", "PUT", pubsub + "topics/new", `{"messageRetentionDuration": "1h"}`},
		{400, "must match", "PUT", pubsub + "topics/1", ""},
		{409, "already exists", "PUT", pubsub + "topics/orders", ""},
		{404, "topics/none", "PUT", pubsub + "subscriptions/new", `{"topic": "projects/acme/topics/none"}`},
		{400, "malformed", "PUT", pubsub + "subscriptions/new", `{"topic": "orders"}`},
		{400, "mask must be set", "PATCH", pubsub + "topics/orders", `{"topic": {}}`},
		{400, "not a field", "PATCH", pubsub + "topics/orders", `{"topic": {}, "updateMask": "colour"}`},
		{400, "immutable", "PATCH", pubsub + "subscriptions/worker", `{"subscription": {}, "updateMask": "filter"}`},
		{400, "immutable", "PATCH", compute + "global/networks/vpc", `{"autoCreateSubnetworks": true}`},
		{400, "UUID", "DELETE", compute + "global/networks/vpc?requestId=1", ""},
		{404, "bucket does not exist", "POST", buckets + "/none/o", `{"name": "a"}`},
		{403, "denied", "GET", "iam.googleapis.com/v1/projects/-/serviceAccounts/" + robot, ""},
	} {
		w.refused(c.code, c.message, c.method, c.address, c.body)
	}
	assert.Len(t, w.get(pubsub+"topics").List("topics"), 1)
}

func TestMasksZerosAndDefaults(t *testing.T) {
	w := newWorld(t)
	topic := w.do("PUT", pubsub+"topics/orders",
		`{"messageRetentionDuration": "0600.50s", "state": "ACTIVE", "tags": {"a": "b"}, "satisfiesPzs": false, "labels": {}}`)
	assert.Equal(t, sim.Object{"name": "projects/acme/topics/orders", "messageRetentionDuration": "600.500s"}, topic)

	w.do("PUT", pubsub+"subscriptions/worker", `{"topic": "projects/acme/topics/orders", "ackDeadlineSeconds": 30,
		"labels": {"a": "1"}, "retryPolicy": {"minimumBackoff": "20s", "maximumBackoff": "30s"}}`)
	got := w.do("PATCH", pubsub+"subscriptions/worker", `{"updateMask": "retry_policy,labels,expirationPolicy",
		"subscription": {"ackDeadlineSeconds": 60, "retryPolicy": {"minimumBackoff": "1s"}, "expirationPolicy": {}}}`)
	assert.EqualValues(t, 30, got.Int("ackDeadlineSeconds"), "outside the mask")
	assert.Equal(t, sim.Object{"minimumBackoff": "1s", "maximumBackoff": "600s"}, got.Obj("retryPolicy"), "replaced whole")
	assert.Equal(t, sim.Object{}, got.Obj("expirationPolicy"))
	assert.NotContains(t, got, "labels")

	w.do("DELETE", pubsub+"topics/orders", nil)
	w.do("PUT", pubsub+"topics/orders", nil)
	assert.Equal(t, "_deleted-topic_", w.get(pubsub + "subscriptions/worker")["topic"])
	w.do("PATCH", pubsub+"subscriptions/worker?updateMask=labels", `{"subscription": {"labels": {"a": "2"}}}`)
}

func TestSchemaRevisions(t *testing.T) {
	w := newWorld(t)
	first := w.do("POST", pubsub+"schemas?schemaId=order", `{"type": "AVRO", "definition": "{}"}`)
	w.refused(400, "not a valid AVRO", "POST", pubsub+"schemas/order:commit", `{"schema": {"type": "AVRO", "definition": "{"}}`)
	second := w.do("POST", pubsub+"schemas/order:commit", `{"schema": {"type": "AVRO", "definition": "[]"}}`)
	assert.NotEqual(t, first["revisionId"], second["revisionId"])
	assert.Equal(t, "[]", w.get(pubsub + "schemas/order")["definition"])
	assert.NotContains(t, w.get(pubsub + "schemas").Objects("schemas")[0], "definition")
}

func TestListsArePaged(t *testing.T) {
	w := newWorld(t)
	var want, got []string
	for i := range 250 {
		want = append(want, w.do("PUT", fmt.Sprintf("%stopics/t%03d", pubsub, i), nil).Str("name"))
	}
	w.do("PUT", "pubsub.googleapis.com/v1/projects/acme-two/topics/other", nil)
	pages := 0
	for token := ""; pages == 0 || token != ""; pages++ {
		page := w.get(pubsub + "topics?pageToken=" + token)
		for _, topic := range page.Objects("topics") {
			got = append(got, topic.Str("name"))
		}
		token = page.Str("nextPageToken")
	}
	assert.Equal(t, want, got)
	assert.Equal(t, 3, pages)
	w.refused(400, "page token", "GET", pubsub+"subscriptions?pageToken="+w.get(pubsub+"topics").Str("nextPageToken"), nil)
}

func TestBuckets(t *testing.T) {
	w := newWorld(t)
	const bucket = buckets + "/files"
	got := w.do("POST", buckets+"?project=acme", `{"name": "files", "location": "europe-west1", "labels": {"a": "1", "b": "2"},
		"versioning": {"enabled": false}, "retentionPolicy": {"retentionPeriod": 60}}`)
	assert.Equal(t, "EUROPE-WEST1", got["location"])
	assert.Equal(t, false, got.Get("versioning.enabled"))
	assert.Equal(t, "60", got.Get("retentionPolicy.retentionPeriod"))
	w.refused(409, "not available", "POST", buckets+"?project=rival", `{"name": "files"}`)
	assert.Empty(t, w.get(buckets+"?project=rival").List("items"))
	assert.Len(t, w.get(buckets+"?project=acme").List("items"), 1)

	got = w.do("PATCH", bucket+"?ifMetagenerationMatch=1", `{"labels": {"a": null, "c": "3"}, "location": "europe-west1"}`)
	assert.Equal(t, sim.Object{"b": "2", "c": "3"}, got.Obj("labels"))
	assert.Equal(t, "conditionNotMet", w.refused(412, "metageneration", "PATCH", bucket+"?ifMetagenerationMatch=1", `{}`).Reason)
	w.refused(400, "immutable", "PATCH", bucket, `{"location": "US"}`)
	w.do("POST", bucket+"/lockRetentionPolicy?ifMetagenerationMatch=2", nil)
	w.refused(403, "locked", "PATCH", bucket, `{"retentionPolicy": null}`)

	require.NoError(t, w.outsider.PutObject(t.Context(), "files", "a/b.txt"))
	w.refused(409, "not empty", "DELETE", bucket, nil)
	assert.Equal(t, "a/b.txt", w.get(bucket + "/o").Objects("items")[0]["name"])
	w.do("DELETE", bucket+"/o/a%2Fb.txt", nil)
	w.do("DELETE", bucket, nil)
	w.refused(404, "does not exist", "GET", bucket, nil)
}

func TestNetworks(t *testing.T) {
	w := newWorld(t)
	const subnets = compute + "regions/us-east1/subnetworks"
	const body = `{"name": "%s", "network": "global/networks/vpc", "ipCidrRange": "%s"}`
	w.refused(404, "networks/vpc", "POST", subnets, fmt.Sprintf(body, "apps", "10.0.0.0/24"))
	w.network("vpc")
	assert.Equal(t, "0.0.0.0/0", w.get(compute + "global/routes").Objects("items")[0]["destRange"])
	w.do("POST", subnets, fmt.Sprintf(body, "apps", "10.0.0.0/24"))
	w.refused(400, "conflicts", "POST", subnets, fmt.Sprintf(body, "more", "10.0.0.0/16"))
	before := w.get(subnets + "/apps")
	assert.Equal(t, "https://www.googleapis.com/compute/v1/projects/acme/global/networks/vpc", before["network"])
	assert.Len(t, w.get(compute+"aggregated/subnetworks").List("items.regions/us-east1.subnetworks"), 1)

	w.refused(400, "fingerprint", "PATCH", subnets+"/apps", `{}`)
	w.refused(400, "immutable", "PATCH", subnets+"/apps", sim.Object{"fingerprint": before["fingerprint"], "ipCidrRange": "10.0.0.0/20"})
	w.refused(400, "superset", "POST", subnets+"/apps/expandIpCidrRange", `{"ipCidrRange": "10.0.0.0/25"}`)
	w.do("POST", subnets+"/apps/expandIpCidrRange", `{"ipCidrRange": "10.0.0.0/20"}`)
	w.do("POST", subnets+"/apps/setPrivateIpGoogleAccess", `{"privateIpGoogleAccess": true}`)
	w.refused(412, "fingerprint", "PATCH", subnets+"/apps", sim.Object{"fingerprint": before["fingerprint"]})
	after := w.get(subnets + "/" + before.Str("id"))
	assert.Equal(t, []any{"10.0.0.0/20", true}, []any{after["ipCidrRange"], after["privateIpGoogleAccess"]})

	w.do("POST", compute+"global/firewalls", `{"name": "ssh", "network": "global/networks/vpc", "priority": 0, "allowed": [{"IPProtocol": "TCP"}]}`)
	assert.Equal(t, 0.0, w.get(compute + "global/firewalls/ssh")["priority"])
	for _, user := range []string{compute + "global/firewalls/ssh", subnets + "/apps"} {
		assert.Equal(t, "resourceInUseByAnotherResource", w.refused(400, "being used", "DELETE", compute+"global/networks/vpc", nil).Reason)
		w.do("DELETE", user, nil)
	}
	w.do("DELETE", compute+"global/networks/vpc", nil)
	assert.Empty(t, w.get(compute+"global/routes").List("items"))

	w.do("POST", compute+"global/networks", `{"name": "auto", "autoCreateSubnetworks": true}`)
	assert.NotEmpty(t, w.get(compute+"global/networks/auto").List("subnetworks"))
	w.do("DELETE", compute+"global/networks/auto", nil)
	assert.Empty(t, w.get(subnets).List("items"))
}

func TestProjects(t *testing.T) {
	w := newWorld(t)
	const v1 = "cloudresourcemanager.googleapis.com/v1/projects/acme"
	number := w.get(v1).Str("projectNumber")
	assert.Equal(t, "projects/"+number, newWorld(t).get(project)["name"])
	w.do("PUT", "pubsub.googleapis.com/v1/projects/"+number+"/topics/orders", nil)
	w.get(pubsub + "topics/orders")

	require.NoError(t, w.outsider.ShutDownProject(t.Context(), "acme"))
	assert.Equal(t, "DELETE_REQUESTED", w.get(v1)["lifecycleState"])
	w.refused(403, "deleted", "GET", pubsub+"topics/orders", nil)
}

func TestTheAPIIsFoundWithoutItsHost(t *testing.T) {
	c := cloud.New(cloud.Options{})
	serve := func(method, url string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		c.ServeHTTP(answer, httptest.NewRequest(method, url, nil))
		assert.Equal(t, http.StatusOK, answer.Code, url)
		return answer
	}
	assert.JSONEq(t, `[]`, serve("GET", "/sandbox/calls").Body.String())
	serve("PUT", "http://127.0.0.1:1/v1/projects/acme/topics/orders")
	serve("GET", "http://127.0.0.1:1/pubsub.googleapis.com/v1/projects/acme/topics/orders")
	serve("GET", "http://us-east1-pubsub.googleapis.com/v1/projects/acme/topics/orders")
	assert.Contains(t, serve("GET", "/sandbox/calls").Body.String(),
		`"method":"PUT","host":"pubsub.googleapis.com","path":"/v1/projects/acme/topics/orders","status":200`)
}
