package sandbox_test

import (
	"context"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"cloud.google.com/go/pubsub/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	authentication "k8s.io/api/authentication/v1"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox"
)

const (
	pubsubAPI    = "pubsub.googleapis.com/v1/"
	topic        = "projects/acme/topics/events"
	subscription = "projects/acme/subscriptions/events"
)

func wire(ctx context.Context, endpoint string) ([]string, error) {
	client := sandboxctl.New(endpoint)
	if _, err := client.Do(ctx, "PUT", pubsubAPI+topic, nil); err != nil {
		return nil, err
	}
	_, err := client.Do(ctx, "PUT", pubsubAPI+subscription, sandboxctl.JSON{"topic": topic})
	return []string{subscription}, err
}

func TestTheRealClientReceivesAcrossAnOutage(t *testing.T) {
	google, err := sandbox.StartGoogle()
	require.NoError(t, err)
	defer google.Stop()
	for _, variable := range google.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	_, err = wire(t.Context(), google.Endpoint)
	require.NoError(t, err)
	client, err := pubsub.NewClient(t.Context(), "acme")
	require.NoError(t, err)
	defer client.Close()

	var received sync.Map
	ended := make(chan error, 1)
	go func() {
		ended <- client.Subscriber(subscription).Receive(t.Context(), func(_ context.Context, m *pubsub.Message) {
			received.Store(string(m.Data), true)
			m.Ack()
		})
	}()
	awaitSettled := func(last string) {
		require.Eventually(t, func() bool {
			waiting, err := google.Unacknowledged(subscription)
			return err == nil && waiting == 0
		}, time.Minute, 20*time.Millisecond)
		_, ok := received.Load(last)
		assert.True(t, ok, last)
	}

	var burst [][]byte
	for i := range 2000 {
		burst = append(burst, []byte(strconv.Itoa(i)))
	}
	outsider := sandboxctl.New(google.Endpoint)
	require.NoError(t, outsider.Publish(t.Context(), topic, burst...))
	awaitSettled("1999")

	google.StopPubSub()
	require.NoError(t, google.Publish(topic, []byte("meanwhile")))
	require.NoError(t, google.RestartPubSub())
	awaitSettled("meanwhile")

	_, err = outsider.Do(t.Context(), "DELETE", pubsubAPI+subscription, nil)
	require.NoError(t, err)
	assert.Equal(t, codes.NotFound, status.Code(<-ended))
}

const widgets = `# A comment alone is no document.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

func TestUp(t *testing.T) {
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		t.Skip("KUBEBUILDER_ASSETS is not set: make test sets it")
	}
	ctx := t.Context()
	s, err := sandbox.Up(ctx, sandbox.Config{Dir: t.TempDir(), CRDs: []byte(widgets), Wire: wire, GarbageCollection: true})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, s.Stop())
		assert.NoFileExists(t, s.EnvFile)
	})
	env, err := os.ReadFile(s.EnvFile)
	require.NoError(t, err)
	assert.Contains(t, string(env), "export HOLDFAST_SUBSCRIPTION="+subscription+"\n")

	client, err := kubernetes.NewForConfig(s.RESTConfig)
	require.NoError(t, err)
	_, err = client.Discovery().ServerResourcesForGroupVersion("example.com/v1")
	require.NoError(t, err)
	namespaces, accounts := client.CoreV1().Namespaces(), client.CoreV1().ServiceAccounts("dev")
	_, err = namespaces.Create(ctx, &core.Namespace{ObjectMeta: meta.ObjectMeta{Name: "dev"}}, meta.CreateOptions{})
	require.NoError(t, err)
	_, err = accounts.Create(ctx, &core.ServiceAccount{ObjectMeta: meta.ObjectMeta{Name: "robot"}}, meta.CreateOptions{})
	require.NoError(t, err)

	require.NoError(t, s.RestartAPIServer())
	request := &authentication.TokenRequest{Spec: authentication.TokenRequestSpec{Audiences: []string{"hub.svc.id.goog"}}}
	request, err = accounts.CreateToken(ctx, "robot", request, meta.CreateOptions{})
	require.NoError(t, err)
	_, err = sandboxctl.New(s.Endpoint).Call(ctx, "POST", "sts.googleapis.com/v1/token", sandboxctl.JSON{
		"grantType": "urn:ietf:params:oauth:grant-type:token-exchange", "subjectTokenType": "urn:ietf:params:oauth:token-type:jwt",
		"audience": "identitynamespace:hub.svc.id.goog:https://cluster", "subjectToken": request.Status.Token,
	})
	require.NoError(t, err)

	if s.CollectsGarbage() {
		require.NoError(t, namespaces.Delete(ctx, "dev", meta.DeleteOptions{}))
		assert.Eventually(t, func() bool {
			_, err := accounts.Get(ctx, "robot", meta.GetOptions{})
			return apierrors.IsNotFound(err)
		}, 2*time.Minute, 100*time.Millisecond)
	}
}

func TestUpSaysWhatIsMissing(t *testing.T) {
	t.Setenv("KUBEBUILDER_ASSETS", t.TempDir())
	_, err := sandbox.Up(t.Context(), sandbox.Config{Dir: t.TempDir()})
	assert.ErrorContains(t, err, "no kube-apiserver in KUBEBUILDER_ASSETS")
}
