//go:build compat

package compat

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	groups "k8s.io/apimachinery/pkg/runtime/schema"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/testbed"
	"github.com/holdfast-gcp/holdfast/sandbox"
)

// TestOurCRDsAcceptWhatUpstreamsDo has a real API server judge every object of
// the samples and the public repositories, under each set of CRDs.
func TestOurCRDsAcceptWhatUpstreamsDo(t *testing.T) {
	objects := objectsIn(t, "samples", "estates")
	var upstream []byte
	for _, kind := range kindNames() {
		text, err := os.ReadFile(material(t, "crds", kind+".yaml"))
		require.NoError(t, err)
		upstream = append(append(upstream, "\n---\n"...), text...)
	}
	ours, err := testbed.Catalog().CRDs()
	require.NoError(t, err)

	theirVerdicts, ourVerdicts := judge(t, upstream, objects), judge(t, ours, objects)
	valid := 0
	for origin := range objects {
		if theirVerdicts[origin] == nil {
			valid++
			assert.NoError(t, ourVerdicts[origin], origin)
		}
	}
	t.Logf("%d of %d objects are valid upstream", valid, len(objects))
	assert.Greater(t, valid, len(objects)*9/10)
}

// objectsIn returns the objects of supported kinds, by file and number.
func objectsIn(t *testing.T, folders ...string) map[string]*unstructured.Unstructured {
	objects, supported := map[string]*unstructured.Unstructured{}, kindNames()
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(material(t, folder), func(path string, _ fs.DirEntry, err error) error {
			text, _ := os.ReadFile(path)
			documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(fillBlank.Replace(string(text)))))
			for i := 0; err == nil && strings.HasSuffix(path, ".yaml"); i++ {
				document, end := documents.Read()
				if end != nil {
					break
				}
				obj := new(unstructured.Unstructured)
				if yaml.Unmarshal(document, obj) == nil && slices.Contains(supported, obj.GetKind()) && strings.Contains(obj.GetAPIVersion(), ".cnrm.") {
					objects[fmt.Sprint(path, " #", i)] = obj
				}
			}
			return err
		}))
	}
	return objects
}

func judge(t *testing.T, crds []byte, objects map[string]*unstructured.Unstructured) map[string]error {
	cluster, err := sandbox.StartKubernetes(sandbox.Config{Dir: t.TempDir(), CRDs: crds})
	require.NoError(t, err)
	defer func() { require.NoError(t, cluster.Stop()) }()
	cluster.RESTConfig.QPS = -1
	client, err := dynamic.NewForConfig(cluster.RESTConfig)
	require.NoError(t, err)

	verdicts, kinds := map[string]error{}, testbed.Catalog().Kinds()
	for origin, obj := range objects {
		kind := kinds[slices.IndexFunc(kinds, func(k engine.Kind) bool { return k.Name == obj.GetKind() })]
		obj = obj.DeepCopy()
		obj.Object["metadata"] = map[string]any{"name": "judged"} // names and namespaces are often placeholders
		resource := client.Resource(groups.GroupVersionResource{Group: kind.Group, Version: obj.GroupVersionKind().Version, Resource: kind.Plural})
		_, verdicts[origin] = resource.Namespace("default").Create(t.Context(), obj, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: "Strict"})
	}
	return verdicts
}
