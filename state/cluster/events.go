package cluster

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/holdfast-gcp/holdfast/engine"
)

// By default client-go allows an object 25 Events and then one in five minutes,
// and blurs the tenth message of one reason. Each repair should be seen.
var eventLimits = record.CorrelatorOptions{
	BurstSize: 100, QPS: 1,
	MaxEvents: 100, MaxIntervalInSeconds: 60,
	LRUCacheSize: 1024,
}

func (s *Source) startEvents(ctx context.Context) {
	s.events = record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(eventLimits))
	s.events.StartRecordingToSink(&corev1client.EventSinkImpl{Interface: s.core.Events("")})
}

// Announce records an Event from "<kind>-controller", as Config Connector does.
func (s *Source) Announce(obj *engine.Object, event engine.Event) {
	if s.readOnly || !s.isStarted() || s.running.Err() != nil {
		return
	}
	severity := corev1.EventTypeNormal
	if event.Warning {
		severity = corev1.EventTypeWarning
	}
	about := &corev1.ObjectReference{
		APIVersion: apiVersion(s.kinds[obj.Kind]), Kind: obj.Kind,
		Namespace: obj.Namespace, Name: obj.Name, UID: types.UID(obj.UID), ResourceVersion: obj.Version,
	}
	from := corev1.EventSource{Component: strings.ToLower(obj.Kind) + "-controller"}
	s.events.NewRecorder(nil, from).Event(about, severity, string(event.Reason), event.Message) // a reference needs no scheme
}

func apiVersion(kind engine.Kind) string { return kind.Group + "/" + kind.Version }
