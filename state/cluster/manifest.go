package cluster

import (
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"

	"github.com/holdfast-gcp/holdfast/engine"
)

// manifest is an object of any kind as the API server sends it. The dynamic client
// would take its managedFields apart too, which is most of the bytes.
type manifest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   any `json:"spec"`
	Status any `json:"status"`
}

func (m *manifest) DeepCopyObject() runtime.Object {
	return &manifest{m.TypeMeta, *m.DeepCopy(), runtime.DeepCopyJSONValue(m.Spec), runtime.DeepCopyJSONValue(m.Status)}
}

type manifestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []*manifest `json:"items"`
}

func (l *manifestList) DeepCopyObject() runtime.Object {
	copied := &manifestList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for _, item := range l.Items {
		copied.Items = append(copied.Items, item.DeepCopyObject().(*manifest))
	}
	return copied
}

// manifestClients reads and patches the objects of a set of kinds.
type manifestClients struct {
	byVersion  map[schema.GroupVersion]rest.Interface
	parameters runtime.ParameterCodec
}

func newManifestClients(config *rest.Config, client *http.Client, kinds []engine.Kind) (manifestClients, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	c := manifestClients{map[schema.GroupVersion]rest.Interface{}, runtime.NewParameterCodec(scheme)}
	codecs := manifestCodecs(scheme)
	for _, kind := range kinds {
		version := resourceOf(kind).GroupVersion()
		scheme.AddKnownTypeWithName(version.WithKind(kind.Name), &manifest{})
		scheme.AddKnownTypeWithName(version.WithKind(kind.Name+"List"), &manifestList{})
		if c.byVersion[version] != nil {
			continue
		}
		metav1.AddToGroupVersion(scheme, version)
		own := rest.CopyConfig(config)
		own.APIPath, own.GroupVersion, own.NegotiatedSerializer = "/apis", &version, codecs
		own.ContentType, own.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
		var err error
		if c.byVersion[version], err = rest.RESTClientForConfigAndClient(own, client); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (s *Source) client(kind engine.Kind, namespace string) *gentype.ClientWithList[*manifest, *manifestList] {
	c := s.manifests
	return gentype.NewClientWithList(kind.Plural, c.byVersion[resourceOf(kind).GroupVersion()], c.parameters, namespace,
		func() *manifest { return new(manifest) }, func() *manifestList { return new(manifestList) })
}
