package cluster

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// manifestDecoder reads manifests and watch events without first parsing them
// for their kind, as client-go does: that takes as long again.
type manifestDecoder struct{ runtime.Serializer }

func manifestCodecs(scheme *runtime.Scheme) runtime.NegotiatedSerializer {
	decoder := manifestDecoder{json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{})}
	return serializer.NegotiatedSerializerWrapper(runtime.SerializerInfo{
		MediaType: runtime.ContentTypeJSON, Serializer: decoder,
		StreamSerializer: &runtime.StreamSerializerInfo{Serializer: decoder, Framer: json.Framer},
	})
}

func (d manifestDecoder) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	switch into.(type) {
	case *metav1.WatchEvent:
		return into, nil, utiljson.Unmarshal(data, into)
	case *manifest, nil:
		m, given := into.(*manifest)
		if !given {
			m = new(manifest)
		}
		// An error or a bookmark has no UID.
		if utiljson.Unmarshal(data, m) == nil && m.UID != "" {
			return m, nil, nil
		}
	}
	return d.Serializer.Decode(data, defaults, into)
}
