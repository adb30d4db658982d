package gcp

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/cloud"
)

func tenant(namespace string) engine.Principal {
	return engine.Principal{Account: namespace + "-robot@homes.iam.gserviceaccount.com", Namespace: "system", ServiceAccount: "manager-" + namespace}
}

func mintToken(_ context.Context, principal engine.Principal, audience string) (string, error) {
	claims := fmt.Sprintf(`{"sub": "system:serviceaccount:%s:%s", "aud": [%q]}`, principal.Namespace, principal.ServiceAccount, audience)
	return "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".c2ln", nil
}

func simulate(t *testing.T) (endpoint string, control *sandboxctl.Client) {
	google := cloud.New(cloud.Options{})
	t.Cleanup(google.Close)
	listener := httptest.NewServer(google)
	t.Cleanup(listener.Close)
	return listener.URL, sandboxctl.New(listener.URL)
}

// bind makes the principal's account, and lets its Kubernetes service account act as it.
func bind(t *testing.T, control *sandboxctl.Client, pool string, principal engine.Principal) {
	const accounts = "https://iam.googleapis.com/v1/projects/homes/serviceAccounts"
	id, _, _ := strings.Cut(principal.Account, "@")
	_, err := control.Call(t.Context(), http.MethodPost, accounts, engine.JSON{"accountId": id})
	require.NoError(t, err)
	member := fmt.Sprintf("serviceAccount:%s[%s/%s]", pool, principal.Namespace, principal.ServiceAccount)
	require.NoError(t, control.AddMember(t.Context(), accounts+"/"+principal.Account, "roles/iam.workloadIdentityUser", member))
}

func TestEachPrincipalCallsWithItsOwnToken(t *testing.T) {
	endpoint, control := simulate(t)
	clients, err := NewClients(Config{Endpoint: endpoint, KubernetesToken: mintToken})
	require.NoError(t, err)
	dev, prod := tenant("dev"), tenant("prod")
	bind(t, control, "sandbox.svc.id.goog", dev)
	bind(t, control, "sandbox.svc.id.goog", prod)
	require.NoError(t, control.Grant(t.Context(), sandboxctl.Grant{Account: prod.Account, Project: "shop", Access: sandboxctl.Read}))

	var callers sync.WaitGroup
	for range 16 {
		for principal, want := range map[engine.Principal]engine.Class{dev: engine.Denied, prod: engine.NotFound} {
			callers.Go(func() {
				_, err := clients.For(principal).Do(t.Context(), getTopic)
				assert.Equal(t, want, engine.ClassOf(err), "%v", err)
			})
		}
	}
	callers.Wait()
	calls, err := control.Calls(t.Context(), 0)
	require.NoError(t, err)
	assert.Len(t, calls.Matching("sts.googleapis.com"), 2)
	assert.Len(t, calls.Matching(":generateAccessToken"), 2)

	borrower := dev
	borrower.Account = prod.Account
	err = clients.Check(t.Context(), borrower)
	assert.Equal(t, engine.Denied, engine.ClassOf(err))
	assert.ErrorContains(t, err, prod.Account)
	assert.ErrorContains(t, err, "roles/iam.workloadIdentityUser to serviceAccount:sandbox.svc.id.goog[system/manager-dev]")
}

func TestTokenFailuresNeverLookLikeTheResources(t *testing.T) {
	for _, c := range []struct {
		host   string
		status int
		want   engine.Class
	}{
		{stsHost, 400, engine.Denied},
		{stsHost, 429, engine.Transient},
		{stsHost, 503, engine.Transient},
		{"iamcredentials.googleapis.com", 404, engine.Denied},
		{"iamcredentials.googleapis.com", 500, engine.Transient},
	} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Host == c.host {
				reply(c.status, `{"error": "code", "error_description": "because"}`)(w, r)
			} else {
				reply(200, `{"access_token": "federated", "expires_in": 3600}`)(w, r)
			}
		})
		_, err := s.clients(t, Config{KubernetesToken: mintToken}).For(tenant("dev")).Do(t.Context(), getTopic)
		assert.ErrorContains(t, err, "because")
		assert.Equal(t, c.want, engine.ClassOf(err), "%+v", c)
		assert.Zero(t, StatusCode(err))
		assert.Equal(t, c.host, s.calls()[len(s.calls())-1].host, "nothing is sent without a token")
	}
}

func TestAudiencesOffGKE(t *testing.T) {
	const pool = "projects/42/locations/global/workloadIdentityPools/clusters"
	s := serve(t, reply(400, "{}"))
	err := s.clients(t, Config{
		Provider:        pool + "/providers/hub",
		KubernetesToken: func(_ context.Context, _ engine.Principal, audience string) (string, error) { return audience, nil },
	}).Check(t.Context(), tenant("dev"))
	assert.ErrorContains(t, err, "principal://iam.googleapis.com/"+pool+"/subject/system:serviceaccount:system:manager-dev")

	form, err := url.ParseQuery(s.calls()[0].body)
	require.NoError(t, err)
	assert.Equal(t, "//iam.googleapis.com/"+pool+"/providers/hub", form.Get("audience"))
	assert.Equal(t, form.Get("audience"), form.Get("subject_token"))
}

// asInProduction sends calls to the endpoint from clients that do not know of it.
func asInProduction(t *testing.T, endpoint string, config Config) *Clients {
	clients, err := NewClients(config)
	require.NoError(t, err)
	clients.transport, err = newTransport(Config{Endpoint: endpoint})
	require.NoError(t, err)
	return clients
}

func TestOnGKETheMetadataServerGivesTheClusterAndTheDefaultToken(t *testing.T) {
	endpoint, control := simulate(t)
	t.Setenv("GCE_METADATA_HOST", strings.TrimPrefix(endpoint, "http://"))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", "")
	for _, home := range []string{"HOME", "APPDATA", "CLOUDSDK_CONFIG"} {
		t.Setenv(home, t.TempDir())
	}
	bind(t, control, sandboxctl.ClusterProject+".svc.id.goog", tenant("dev"))
	clients := asInProduction(t, endpoint, Config{KubernetesToken: mintToken})
	require.NoError(t, clients.Check(t.Context(), tenant("dev")))

	token, err := clients.For(engine.Principal{}).identity.token(t.Context())
	require.NoError(t, err)
	assert.NotEmpty(t, token.value)
}

func TestDefaultCredentials(t *testing.T) {
	file := filepath.Join(t.TempDir(), "credentials.json")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", file)
	s := serve(t, reply(200, `{"access_token": "mine", "expires_in": 3600}`))

	err := asInProduction(t, s.url, Config{}).Check(t.Context(), engine.Principal{})
	assert.Equal(t, engine.Denied, engine.ClassOf(err))
	assert.ErrorContains(t, err, "gcloud auth application-default login")

	user := `{"type": "authorized_user", "client_id": "a", "client_secret": "b", "refresh_token": "c", "quota_project_id": "desk"}`
	require.NoError(t, os.WriteFile(file, []byte(user), 0o600))
	_, err = asInProduction(t, s.url, Config{}).For(engine.Principal{}).Do(t.Context(), getTopic)
	require.NoError(t, err)
	assert.Equal(t, "Bearer mine", s.calls()[1].header.Get("Authorization"))
	assert.Equal(t, "desk", s.calls()[1].header.Get("X-Goog-User-Project"))
}

var privateKey = sync.OnceValue(func() string {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		panic(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
})

func keyOf(email string) []byte {
	key, _ := json.Marshal(engine.JSON{
		"type": "service_account", "client_email": email, "private_key": privateKey(), "token_uri": "https://elsewhere.invalid/token",
	})
	return key
}

var keyHolder = engine.Principal{Namespace: "system", KeySecret: "key"}

func TestARotatedKeyIsUsedAtOnce(t *testing.T) {
	endpoint, control := simulate(t)
	var key []byte
	clients, err := NewClients(Config{Endpoint: endpoint, Key: func(context.Context, engine.Principal) ([]byte, error) { return key, nil }})
	require.NoError(t, err)
	for _, project := range []string{"first", "first", "second"} {
		email := "robot@" + project + ".iam.gserviceaccount.com"
		key = keyOf(email)
		_, err := clients.For(keyHolder).Do(t.Context(), getTopic)
		var failure *engine.Error
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, project, failure.Quota.Project)
		calls, err := control.Calls(t.Context(), 0)
		require.NoError(t, err)
		assert.Equal(t, email, calls[len(calls)-1].Account)
	}
	calls, err := control.Calls(t.Context(), 0)
	require.NoError(t, err)
	assert.Len(t, calls.Matching("oauth2.googleapis.com/token"), 2)
}

func TestOnlyServiceAccountKeysAreTaken(t *testing.T) {
	s := serve(t, reply(200, "{}"))
	for key, failure := range map[string]error{
		"":        engine.ErrGone,
		"hunter2": nil,
		`{"type": "external_account", "client_email": "a@b", "audience": "hunter2"}`:   nil,
		`{"type": "service_account", "client_email": "a@b", "private_key": "hunter2"}`: nil,
	} {
		clients := s.clients(t, Config{Key: func(context.Context, engine.Principal) ([]byte, error) { return []byte(key), failure }})
		_, err := clients.For(keyHolder).Do(t.Context(), getTopic)
		require.ErrorContains(t, err, "the Secret system/key")
		assert.Equal(t, engine.Denied, engine.ClassOf(err), key)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	assert.Empty(t, s.calls())
}

func TestARejectedTokenIsReplaced(t *testing.T) {
	issued := 0
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			issued++
			reply(200, fmt.Sprintf(`{"access_token": "t%d", "expires_in": 3600}`, issued))(w, r)
		case r.Header.Get("Authorization") == "Bearer t1":
			reply(401, `{"error": {"status": "UNAUTHENTICATED"}}`)(w, r)
		default:
			reply(200, "{}")(w, r)
		}
	})
	client := s.clients(t, Config{Key: func(context.Context, engine.Principal) ([]byte, error) { return keyOf("a@b"), nil }}).For(keyHolder)
	_, err := client.Do(t.Context(), getTopic)
	assert.Equal(t, engine.Denied, engine.ClassOf(err))
	_, err = client.Do(t.Context(), getTopic)
	assert.NoError(t, err)
}
