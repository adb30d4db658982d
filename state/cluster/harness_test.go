package cluster

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/engine"
)

const finalizer = "cnrm.cloud.google.com/finalizer"

func testKind(service, name string) engine.Kind {
	return operatorKind(service+".cnrm.cloud.google.com", name)
}

var (
	widget, gadget = testKind("toys", "Widget"), testKind("tools", "Gadget")
	// latecomer has no CRD at first.
	latecomer = testKind("toys", "Latecomer")

	namespaceKind = engine.Kind{Version: "v1", Name: "Namespace", Plural: "namespaces"}
	secretKind    = engine.Kind{Version: "v1", Name: "Secret", Plural: "secrets"}
	configMapKind = engine.Kind{Version: "v1", Name: "ConfigMap", Plural: "configmaps"}
	crdKind       = engine.Kind{Group: crdResource.Group, Version: "v1", Name: "CustomResourceDefinition", Plural: crdResource.Resource}

	server     *envtest.Environment
	admin      dynamic.Interface
	namespaces atomic.Int32
)

func crdOf(kind engine.Kind) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s}
spec:
  group: %s
  scope: Namespaced
  names: {kind: %s, plural: %s}
  versions:
  - {name: v1beta1, served: true, storage: true, subresources: {status: {}},
     schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, crdName(kind), kind.Group, kind.Name, kind.Plural)
}

func TestMain(m *testing.M) {
	if err := withServer(func() { m.Run() }); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withServer(run func()) error {
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		run()
		return nil
	}
	dir, err := os.MkdirTemp("", "crds")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	crds := bytes.Join([][]byte{OperatorCRDs(), []byte(crdOf(widget)), []byte(crdOf(gadget))}, []byte("\n---\n"))
	if err := os.WriteFile(dir+"/crds.yaml", crds, 0o600); err != nil {
		return err
	}
	server = &envtest.Environment{CRDDirectoryPaths: []string{dir}, UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute}
	defer func() { _ = server.Stop() }()
	config, err := server.Start()
	if err != nil {
		return err
	}
	admin = dynamic.NewForConfigOrDie(config)
	run()
	return nil
}

// fixture is a Source, a namespace of its own, and a record of what the Source did.
type fixture struct {
	*Source
	t  *testing.T
	ns string

	mu    sync.Mutex
	heard map[engine.Key]int
	calls []string
	// stall holds up the watch that reports the next change.
	stall sync.RWMutex
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

func setUp(t *testing.T) *fixture {
	if server == nil {
		t.Skip("KUBEBUILDER_ASSETS is not set: make test sets it")
	}
	f := &fixture{t: t, heard: map[engine.Key]int{}}
	f.ns = f.namespace("{}")
	return f
}

func (f *fixture) start(options Options) *fixture {
	f.t.Helper()
	config := rest.CopyConfig(server.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			f.mu.Lock()
			f.calls = append(f.calls, request.Method+" "+request.URL.Path)
			f.mu.Unlock()
			return next.RoundTrip(request)
		})
	})
	options.Kinds = append(options.Kinds, widget, gadget, latecomer)
	var err error
	f.Source, err = New(config, options)
	require.NoError(f.t, err)
	require.NoError(f.t, f.Start(f.t.Context(), func(key engine.Key) {
		f.stall.RLock()
		defer f.stall.RUnlock()
		f.mu.Lock()
		defer f.mu.Unlock()
		f.heard[key]++
	}))
	return f
}

func (f *fixture) count(method, suffix string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(f.calls), func(call string) bool {
		return !strings.HasPrefix(call, method) || !strings.HasSuffix(call, suffix)
	}))
}

func (f *fixture) timesHeard(key engine.Key) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.heard[key]
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.t.Helper()
	require.Eventually(f.t, holds, time.Minute, 5*time.Millisecond, what)
}

// ref is an object as an administrator reaches it.
type ref struct {
	t      *testing.T
	client dynamic.ResourceInterface
	engine.Key
}

func (f *fixture) ref(kind engine.Kind, namespace, name string) ref {
	return ref{f.t, admin.Resource(resourceOf(kind)).Namespace(namespace), engine.Key{Kind: kind.Name, Namespace: namespace, Name: name}}
}

func (f *fixture) create(kind engine.Kind, namespace, name, manifest string) ref {
	f.t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(f.t, yaml.Unmarshal([]byte(manifest), &u.Object))
	u.SetGroupVersionKind(resourceOf(kind).GroupVersion().WithKind(kind.Name))
	u.SetName(name)
	r := f.ref(kind, namespace, name)
	_, err := r.client.Create(f.t.Context(), u, metav1.CreateOptions{FieldManager: "user", FieldValidation: "Strict"})
	require.NoError(f.t, err)
	if kind != namespaceKind {
		f.t.Cleanup(func() {
			_, _ = r.client.Patch(context.Background(), name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
			if err := r.client.Delete(context.Background(), name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
				assert.NoError(f.t, err)
			}
		})
	}
	return r
}

func (f *fixture) namespace(manifest string) string {
	return f.create(namespaceKind, "", fmt.Sprint("team-", namespaces.Add(1)), manifest).Name
}

func (f *fixture) await(r ref) (obj *engine.Object) {
	f.t.Helper()
	f.eventually("the object is seen", func() (found bool) { obj, found = f.Get(r.Key); return found })
	return obj
}

func (r ref) patchAs(manager, patch string, subresource ...string) {
	r.t.Helper()
	body, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(r.t, err)
	_, err = r.client.Patch(r.t.Context(), r.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: manager}, subresource...)
	require.NoError(r.t, err)
}

func (r ref) patch(patch string, subresource ...string) {
	r.t.Helper()
	r.patchAs("user", patch, subresource...)
}

func (r ref) delete() {
	r.t.Helper()
	require.NoError(r.t, r.client.Delete(r.t.Context(), r.Name, metav1.DeleteOptions{}))
}

// field returns the value at a dotted path, printed, or "gone" if there is no object.
func (r ref) field(path string) string {
	u, err := r.client.Get(r.t.Context(), r.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "gone"
	}
	if !assert.NoError(r.t, err) {
		return ""
	}
	value, _, _ := unstructured.NestedFieldNoCopy(u.Object, strings.Split(path, ".")...)
	return fmt.Sprint(value)
}

func (r ref) awaitField(path, contains string) {
	r.t.Helper()
	require.EventuallyWithT(r.t, func(c *assert.CollectT) { assert.Contains(c, r.field(path), contains) }, time.Minute, 10*time.Millisecond)
}

func rbacKind(name string) engine.Kind {
	return engine.Kind{Group: "rbac.authorization.k8s.io", Version: "v1", Name: name, Plural: strings.ToLower(name) + "s"}
}
