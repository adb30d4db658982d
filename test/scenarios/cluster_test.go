package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
	"github.com/holdfast-gcp/holdfast/sandbox"
)

// cluster is an administrator's view of Kubernetes, with a default namespace.
type cluster struct {
	t          *testing.T
	kubernetes *sandbox.Kubernetes
	client     *dynamic.DynamicClient
	namespace  string
}

func connect(t *testing.T, kubernetes *sandbox.Kubernetes, namespace string) *cluster {
	config := rest.CopyConfig(kubernetes.RESTConfig)
	config.QPS = -1
	client, err := dynamic.NewForConfig(config)
	require.NoError(t, err)
	return &cluster{t, kubernetes, client, namespace}
}

func versionOf(kind string) schema.GroupVersion {
	kinds := testbed.Catalog().Referable()
	if i := slices.IndexFunc(kinds, func(k engine.Kind) bool { return k.Name == kind }); i >= 0 {
		return schema.GroupVersion{Group: kinds[i].Group, Version: kinds[i].Version}
	}
	if strings.HasPrefix(kind, "ConfigConnector") {
		return schema.GroupVersion{Group: "core.cnrm.cloud.google.com", Version: "v1beta1"}
	}
	return schema.GroupVersion{Version: "v1"}
}

// at finds an object given as "Kind name" or "Kind namespace/name".
func (c *cluster) at(object string) (dynamic.ResourceInterface, string) {
	kind, name, _ := strings.Cut(object, " ")
	resource, _ := meta.UnsafeGuessKindToResource(versionOf(kind).WithKind(kind))
	if kind == "Namespace" || kind == "ConfigConnector" {
		return c.client.Resource(resource), name
	}
	if namespace, local, qualified := strings.Cut(name, "/"); qualified {
		return c.client.Resource(resource).Namespace(namespace), local
	}
	return c.client.Resource(resource).Namespace(c.namespace), name
}

// tryApply is server-side apply, as Argo CD does it. apiVersion may be left out.
func (c *cluster) tryApply(manifest string) (object string, err error) {
	var obj unstructured.Unstructured
	require.NoError(c.t, yaml.Unmarshal([]byte(strings.ReplaceAll(manifest, "$P", c.namespace)), &obj.Object))
	obj.SetAPIVersion(versionOf(obj.GetKind()).String())
	object = obj.GetKind() + " " + strings.TrimPrefix(obj.GetNamespace()+"/", "/") + obj.GetName()
	resource, name := c.at(object)
	_, err = resource.Apply(c.t.Context(), name, &obj, metav1.ApplyOptions{FieldManager: "argocd-controller"})
	return object, err
}

func (c *cluster) apply(manifests ...string) (objects []string) {
	c.t.Helper()
	for _, manifest := range manifests {
		object, err := c.tryApply(manifest)
		require.NoError(c.t, err)
		objects = append(objects, object)
	}
	return objects
}

func (c *cluster) get(object string) *unstructured.Unstructured {
	c.t.Helper()
	resource, name := c.at(object)
	obj, err := resource.Get(c.t.Context(), name, metav1.GetOptions{})
	require.NoError(c.t, err)
	return obj
}

// setStatus writes a status as another controller would.
func (c *cluster) setStatus(object, status string) {
	obj := c.get(object)
	var parsed JSON
	require.NoError(c.t, yaml.Unmarshal([]byte(strings.ReplaceAll(status, "$P", c.namespace)), &parsed))
	obj.Object["status"] = parsed
	resource, _ := c.at(object)
	_, err := resource.UpdateStatus(c.t.Context(), obj, metav1.UpdateOptions{FieldManager: "cnrm-controller-manager"})
	require.NoError(c.t, err)
}

// condition is the Ready condition of the current generation, as "Status Reason: message".
func condition(obj *unstructured.Unstructured) string {
	conditions := driver.Items(obj.Object, "status.conditions")
	if len(conditions) != 1 || driver.Get(obj.Object, "status.observedGeneration") != obj.GetGeneration() {
		return "(none)"
	}
	return fmt.Sprint(conditions[0]["status"], " ", conditions[0]["reason"], ": ", conditions[0]["message"])
}

// await waits for each object's condition to match a pattern.
func (c *cluster) await(pattern string, objects ...string) {
	c.t.Helper()
	for _, object := range objects {
		resource, name := c.at(object)
		eventually(c.t, func(t *assert.CollectT) {
			obj, err := resource.Get(c.t.Context(), name, metav1.GetOptions{})
			require.NoError(t, err)
			assert.Regexp(t, pattern, condition(obj), object)
		})
	}
}

const ready = "^True UpToDate: The resource is up to date$"

func (c *cluster) converge(manifests ...string) []string {
	c.t.Helper()
	objects := c.apply(manifests...)
	c.await(ready, objects...)
	return objects
}

func (c *cluster) delete(objects ...string) {
	for _, object := range objects {
		resource, name := c.at(object)
		require.NoError(c.t, resource.Delete(c.t.Context(), name, metav1.DeleteOptions{}))
	}
}

func (c *cluster) awaitGone(objects ...string) {
	c.t.Helper()
	for _, object := range objects {
		resource, name := c.at(object)
		eventually(c.t, func(t *assert.CollectT) {
			if obj, err := resource.Get(c.t.Context(), name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
				require.NoError(t, err)
				t.Errorf("%s is still there: %s", object, condition(obj))
			}
		})
	}
}

// versions changes with every write to one of the objects, or to an Event.
func (c *cluster) versions(objects ...string) (versions []string) {
	for _, object := range objects {
		versions = append(versions, object+" "+c.get(object).GetResourceVersion())
	}
	return append(versions, c.events())
}

// events lists the Events of the default namespace, as "Kind name: Reason: message".
func (c *cluster) events() string {
	resource, _ := c.at("Event any")
	list, _ := resource.List(c.t.Context(), metav1.ListOptions{})
	var lines strings.Builder
	for _, event := range list.Items {
		text := func(path string) string { return driver.Text(event.Object, path) }
		fmt.Fprintf(&lines, "%s %s: %s: %s (x%s)\n", text("involvedObject.kind"), text("involvedObject.name"), text("reason"), text("message"), text("count"))
	}
	return lines.String()
}

func (c *cluster) awaitEvent(pattern string) {
	c.t.Helper()
	eventually(c.t, func(t *assert.CollectT) { assert.Regexp(t, pattern, c.events()) })
}

func (c *cluster) kubectl(args ...string) string {
	c.t.Helper()
	cmd := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"), args...)
	cmd.Env = []string{"KUBECONFIG=" + c.kubernetes.Kubeconfig, "HOME=" + c.t.TempDir()}
	said, err := cmd.CombinedOutput()
	require.NoError(c.t, err, string(said))
	return string(said)
}
