package cloud_test

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func TestPolicyWritesAreChecked(t *testing.T) {
	w := newWorld(t)
	const set = project + ":setIamPolicy"
	policy := func(role, member string) sim.Object {
		return sim.Object{"policy": sim.Object{"bindings": []sim.Object{{"role": role, "members": []string{member}}}}}
	}
	w.refused(400, "not supported", "POST", set, policy("viewer", "user:a@example.com"))
	w.refused(400, "malformed", "POST", set, policy("roles/viewer", "a@example.com"))
	w.refused(400, "does not exist", "POST", set, policy("roles/viewer", "serviceAccount:"+robot))
	w.do("POST", set, policy("roles/viewer", "serviceAccount:service-12@compute-system.iam.gserviceaccount.com"))
	assert.Equal(t, "ABORTED", w.refused(409, "etag", "POST", set, `{"policy": {"etag": "ACAB"}}`).Status)

	const conditional = `"bindings": [{"role": "roles/browser", "members": ["allUsers"], "condition": {"title": "t", "expression": "true"}}]`
	w.refused(400, "version 3", "POST", set, `{"policy": {`+conditional+`}}`)
	written := w.do("POST", set, `{"policy": {"version": 3, "auditConfigs": [{"service": "allServices"}], `+conditional+`}}`)
	assert.NotContains(t, written, "auditConfigs", "outside the default mask")
	assert.EqualValues(t, 3, written["version"])
	disguised := w.do("POST", project+":getIamPolicy", nil)
	assert.Contains(t, disguised.Objects("bindings")[0].Str("role"), "roles/browser_withcond_")
	w.refused(400, "version 3", "POST", set, sim.Object{"policy": disguised})
}

func TestPoliciesFollowTheirResourcesAndMembers(t *testing.T) {
	w := newWorld(t)
	id := w.do("POST", accounts, `{"accountId": "robot-one"}`).Str("uniqueId")
	w.do("PUT", pubsub+"topics/orders", nil)
	w.do("POST", buckets+"?project=acme", `{"name": "files"}`)
	resources := []string{
		pubsub + "topics/orders", buckets + "/files", project,
		"cloudresourcemanager.googleapis.com/v3/folders/7", "cloudresourcemanager.googleapis.com/v1/" + sandboxctl.Organization,
		"cloudbilling.googleapis.com/v1/billingAccounts/AAAAAA-BBBBBB-CCCCCC",
	}
	for _, resource := range resources {
		w.bind(resource, "roles/viewer", "serviceAccount:"+robot)
	}
	w.do("POST", accounts+"/"+id+":disable", nil)
	assert.True(t, w.get("iam.googleapis.com/v1/projects/-/serviceAccounts/"+robot).Bool("disabled"))
	w.do("DELETE", accounts+"/"+robot, nil)
	for _, resource := range resources {
		policy, err := w.outsider.Policy(t.Context(), resource)
		require.NoError(t, err)
		assert.True(t, policy.Has("roles/viewer", "deleted:serviceAccount:"+robot+"?uid="+id), resource)
	}
	w.do("DELETE", pubsub+"topics/orders", nil)
	w.do("PUT", pubsub+"topics/orders", nil)
	assert.NotContains(t, w.get(pubsub+"topics/orders:getIamPolicy"), "bindings")
}

func jwt(t *testing.T, claims sim.Object) string {
	payload, err := json.Marshal(claims)
	require.NoError(t, err)
	return "e30." + base64.RawURLEncoding.EncodeToString(payload) + ".c2ln"
}

func (w world) with(token string) world {
	w.caller = w.caller.WithToken(token)
	return w
}

func TestWorkloadIdentity(t *testing.T) {
	w := newWorld(t)
	const sts = "sts.googleapis.com/v1/token"
	const impersonate = "iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/" + robot + ":generateAccessToken"
	exchange := func(namespace, audience string) string {
		return url.Values{
			"grant_type":         {"urn:ietf:params:oauth:grant-type:token-exchange"},
			"subject_token_type": {"urn:ietf:params:oauth:token-type:jwt"},
			"audience":           {"identitynamespace:hub.svc.id.goog:https://container.googleapis.com/v1/projects/hub/locations/l/clusters/c"},
			"subject_token":      {jwt(t, sim.Object{"sub": "system:serviceaccount:" + namespace + ":ksa", "aud": []string{audience}})},
		}.Encode()
	}
	w.do("POST", accounts, `{"accountId": "robot-one"}`)
	w.bind(accounts+"/"+robot, "roles/iam.workloadIdentityUser", "serviceAccount:hub.svc.id.goog[dev/ksa]")

	w.refused(400, "audience", "POST", sts, exchange("dev", "other.svc.id.goog"))
	prod := w.with(w.do("POST", sts, exchange("prod", "hub.svc.id.goog")).Str("access_token"))
	prod.refused(403, "getAccessToken", "POST", impersonate, `{"scope": ["all"]}`)
	dev := w.with(w.do("POST", sts, exchange("dev", "hub.svc.id.goog")).Str("access_token"))
	w.with(dev.do("POST", impersonate, `{"scope": ["all"]}`).Str("accessToken")).refused(403, robot, "GET", pubsub+"topics", nil)
}

func TestAnAccountMayDoOnlyWhatItWasGranted(t *testing.T) {
	w := newWorld(t)
	w.with("forged").refused(401, "credentials", "GET", pubsub+"topics", nil)
	w.do("POST", accounts, `{"accountId": "robot-one"}`)
	w.do("POST", buckets+"?project=acme", `{"name": "files"}`)
	as := w.with(w.do("POST", "oauth2.googleapis.com/token", sim.Object{
		"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": jwt(t, sim.Object{"iss": robot}),
	}).Str("access_token"))

	grant := sandboxctl.Grant{Account: robot, Project: "acme", Host: "pubsub.googleapis.com", Access: sandboxctl.Write}
	require.NoError(t, w.outsider.Grant(t.Context(), grant))
	as.do("PUT", pubsub+"topics/orders", nil)
	as.refused(403, "denied", "PUT", "pubsub.googleapis.com/v1/projects/rival/topics/orders", nil)
	as.refused(403, "denied", "GET", buckets+"/files", nil)
	require.NoError(t, w.outsider.Revoke(t.Context(), grant))
	as.refused(403, "denied", "GET", pubsub+"topics/orders", nil)

	w.bind(project, "roles/viewer", "serviceAccount:"+robot)
	as.get(buckets + "/files")
	as.refused(403, "denied", "DELETE", buckets+"/files", nil)
	w.bind(project, "roles/editor", "serviceAccount:"+robot)
	as.do("DELETE", buckets+"/files", nil)

	calls, err := w.outsider.Calls(t.Context(), 0)
	require.NoError(t, err)
	assert.Empty(t, calls.Insiders().Matching("IamPolicy"))
	assert.Equal(t, robot, calls.Writes().Matching("/b/files 204")[0].Account)
}
