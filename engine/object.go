package engine

import (
	"slices"
	"strings"
	"time"
)

// JSON is a decoded JSON object, with whole numbers as int64.
type JSON = map[string]any

// Kind is a Kubernetes resource type. Names are unique across groups.
type Kind struct {
	Group, Version, Name, Plural string
}

// Key names an object by its Kind's name.
type Key struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// String is the form that Config Connector's messages use: "Kind namespace/name".
func (k Key) String() string { return k.Kind + " " + k.Namespace + "/" + k.Name }

// TenantKey stands for a namespace's Tenant in a change notification.
func TenantKey(namespace string) Key { return Key{Kind: "Namespace", Name: namespace} }

// SecretKey stands for a Kubernetes Secret.
func SecretKey(namespace, name string) Key {
	return Key{Kind: "Secret", Namespace: namespace, Name: name}
}

// Path names a manifest field with dots, as in "spec.logConfig.metadata". It
// passes through lists without an index.
type Path string

// Covers reports whether other is this field or lies beneath it.
func (p Path) Covers(other Path) bool {
	rest, found := strings.CutPrefix(string(other), string(p))
	return found && (rest == "" || rest[0] == '.')
}

// Object is a snapshot of one manifest and its status. It is shared and never
// changed: a Source replaces it whole.
type Object struct {
	Key
	UID string
	// Version is the resourceVersion, which guards an Amendment.
	Version    string
	Generation int64
	Created    time.Time
	Deleting   bool

	Labels, Annotations map[string]string
	Finalizers          []string

	Spec JSON
	// Copied lists the spec fields that Config Connector filled in from the
	// cloud under state-into-spec: merge. They are not the user's intent.
	Copied []Path

	Condition Condition
	// Status holds everything but the conditions and observedGeneration.
	Status JSON
}

// Ready reports whether the current generation has been reconciled with success.
func (o *Object) Ready() bool {
	return o.Condition.Reason == UpToDate && o.Condition.Generation == o.Generation
}

// Identity is the cloud resource that the object is pinned to, if it is yet.
func (o *Object) Identity() Name { return Name(o.Annotations[identityAnnotation]) }

// CreateBegan is when a create that has yet to be settled was begun, or zero.
func (o *Object) CreateBegan() time.Time {
	intent, _ := readNote[createIntent](o, creatingAnnotation) // its pass reports damage
	return intent.At
}

// Finalized reports whether the object's deletion waits for a controller.
func (o *Object) Finalized() bool { return slices.ContainsFunc(o.Finalizers, isOurFinalizer) }

// Condition is the Ready condition. It is True exactly when Reason is UpToDate.
type Condition struct {
	Reason  Reason
	Message string
	// Generation is status.observedGeneration.
	Generation int64
}

// Reason explains a Condition or an Event.
type Reason string

// The reasons of a Condition are Config Connector's, since Argo CD reads them.
const (
	UpToDate           Reason = "UpToDate"
	Updating           Reason = "Updating"
	UpdateFailed       Reason = "UpdateFailed"
	Deleting           Reason = "Deleting"
	DeleteFailed       Reason = "DeleteFailed"
	DependencyNotFound Reason = "DependencyNotFound"
	DependencyNotReady Reason = "DependencyNotReady"
	DependencyInvalid  Reason = "DependencyInvalid"
	ManagementConflict Reason = "ManagementConflict"
	Unmanaged          Reason = "Unmanaged"
)

// These appear on Events only.
const (
	reasonDeleted        Reason = "Deleted"
	reasonDiscarded      Reason = "Discarded"
	reasonDriftRepaired  Reason = "DriftRepaired"
	reasonDriftFight     Reason = "DriftFight"
	reasonFieldUnmanaged Reason = "FieldUnmanaged"
	reasonValueSkipped   Reason = "ValueSkipped"
	reasonMergeIgnored   Reason = "StateIntoSpecIgnored"
)
