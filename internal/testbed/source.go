package testbed

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/state/files"
)

// Source is an engine.Source in memory that keeps generations, versions and
// finalizers as the API server does.
type Source struct {
	t *testing.T

	mu      sync.Mutex
	changed func(engine.Key)
	objects map[engine.Key]*engine.Object
	// applied holds the annotations that each manifest set, so that the next can remove them.
	applied   map[engine.Key]map[string]string
	secrets   map[engine.Key]engine.Secret
	tenants   map[string]engine.Tenant
	events    map[engine.Key][]engine.Event
	published map[string]engine.Output
	version   int
	writes    int
	refuse    func(write any) bool
}

func newSource(t *testing.T) *Source {
	return &Source{
		t: t, changed: func(engine.Key) {},
		objects: map[engine.Key]*engine.Object{}, applied: map[engine.Key]map[string]string{},
		secrets: map[engine.Key]engine.Secret{}, tenants: map[string]engine.Tenant{},
		events: map[engine.Key][]engine.Event{}, published: map[string]engine.Output{},
	}
}

var secretNames = regexp.MustCompile(`secretKeyRef:map\[key:\S+ name:([^\] ]+)`)

// Apply creates or updates the objects of a YAML stream, as server-side apply
// would, and the Secrets in it that they use.
func (s *Source) Apply(manifests string) (keys []engine.Key) {
	s.t.Helper()
	loaded, err := files.Load([]string{"-"}, strings.NewReader(manifests), files.Options{Kinds: Catalog().Referable(), Namespace: Namespace})
	require.NoError(s.t, err)
	for _, obj := range loaded.Objects() {
		for _, name := range secretNames.FindAllStringSubmatch(fmt.Sprint(obj.Spec), -1) {
			if secret, err := loaded.Secret(s.t.Context(), obj.Namespace, name[1]); err == nil {
				s.putSecret(engine.SecretKey(obj.Namespace, name[1]), secret)
			}
		}
		s.Put(obj)
		keys = append(keys, obj.Key)
	}
	return keys
}

// Put is Apply for one object. A new one keeps the status and finalizers that it is given.
func (s *Source) Put(manifest *engine.Object) {
	s.update(manifest.Key, func(obj *engine.Object) *engine.Object {
		next := *manifest
		if obj == nil {
			next.UID, next.Generation, next.Created = "uid-"+strconv.Itoa(s.version), 1, time.Now().Truncate(time.Second)
		} else {
			next = *obj
			next.Labels, next.Spec, next.Annotations = manifest.Labels, maps.Clone(manifest.Spec), map[string]string{}
			for key, value := range obj.Annotations {
				if _, wasApplied := s.applied[obj.Key][key]; !wasApplied {
					next.Annotations[key] = value
				}
			}
			maps.Copy(next.Annotations, manifest.Annotations)
			if id := obj.Spec["resourceID"]; id != nil && next.Spec["resourceID"] == nil {
				next.Spec = with(next.Spec, "resourceID", id)
			}
			if !reflect.DeepEqual(obj.Spec, next.Spec) {
				next.Generation++
			}
		}
		s.applied[manifest.Key] = manifest.Annotations
		return &next
	})
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	changed := map[string]V{}
	maps.Copy(changed, m)
	changed[key] = value
	return changed
}

// Annotate sets one annotation.
func (s *Source) Annotate(key engine.Key, annotation, value string) {
	s.update(key, func(obj *engine.Object) *engine.Object {
		obj.Annotations = with(obj.Annotations, annotation, value)
		return obj
	})
}

// Delete asks for the objects to go. Each does once it has no finalizer.
func (s *Source) Delete(keys ...engine.Key) {
	for _, key := range keys {
		s.update(key, func(obj *engine.Object) *engine.Object {
			obj.Deleting, obj.Generation = true, obj.Generation+1
			return obj
		})
	}
}

// update replaces an object with what edit makes of a copy of it, unless that is nil.
func (s *Source) update(key engine.Key, edit func(*engine.Object) *engine.Object) *engine.Object {
	s.mu.Lock()
	var next *engine.Object
	if current := s.objects[key]; current != nil {
		next = new(*current)
	}
	s.version++
	if next = edit(next); next != nil {
		next.Version = strconv.Itoa(s.version)
		s.objects[key] = next
		if next.Deleting && len(next.Finalizers) == 0 {
			delete(s.objects, key)
		}
	}
	changed := s.changed
	s.mu.Unlock()
	changed(key)
	return next
}

// PutSecret creates or changes a Secret in the default namespace.
func (s *Source) PutSecret(name string, data map[string]string) {
	secret := engine.Secret{Data: map[string][]byte{}}
	for entry, value := range data {
		secret.Data[entry] = []byte(value)
	}
	s.putSecret(engine.SecretKey(Namespace, name), secret)
}

func (s *Source) putSecret(key engine.Key, secret engine.Secret) {
	s.update(key, func(*engine.Object) *engine.Object {
		secret.Version = strconv.Itoa(s.version)
		s.secrets[key] = secret
		return nil
	})
}

// SetTenant changes a namespace's settings.
func (s *Source) SetTenant(namespace string, edit func(*engine.Tenant)) {
	tenant, _ := s.Tenant(namespace)
	tenant.Annotations = maps.Clone(tenant.Annotations)
	edit(&tenant)
	s.update(engine.TenantKey(namespace), func(*engine.Object) *engine.Object {
		s.tenants[namespace] = tenant
		return nil
	})
}

// Refuse fails each engine.Amendment and engine.Output that picks returns true
// for, as an outage of the API server would. nil ends that.
func (s *Source) Refuse(picks func(write any) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refuse = picks
}

func (s *Source) refusal(write any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refuse != nil && s.refuse(write) {
		return errors.New("the API server is unavailable")
	}
	return nil
}

// Object returns an object that must exist.
func (s *Source) Object(key engine.Key) *engine.Object {
	s.t.Helper()
	obj, exists := s.Get(key)
	require.True(s.t, exists, "%s does not exist", key)
	return obj
}

// Keys lists the objects.
func (s *Source) Keys() []engine.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Keys(s.objects), func(a, b engine.Key) int { return strings.Compare(a.String(), b.String()) })
}

// Events returns the object's Events since the last time that it was asked, a line each.
func (s *Source) Events(key engine.Key) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines strings.Builder
	for _, event := range s.events[key] {
		lines.WriteString(string(event.Reason) + ": " + event.Message + "\n")
	}
	delete(s.events, key)
	return lines.String()
}

// Writes counts the controller's writes and Events since the last time that it was asked.
func (s *Source) Writes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	writes := s.writes
	s.writes = 0
	return writes
}

// Published returns the ConfigMap or Secret of that name.
func (s *Source) Published(name string) engine.Output {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.published[name]
}
