package engine

import (
	"context"
	"time"
)

// Adapter connects one kind to the cloud. No method waits for an operation or
// retries: each failure is returned as an *Error, and the engine decides.
//
// Read and Write take one target, or several whose claims are Merged on the
// same Parent for the same Principal. These may be of different kinds.
type Adapter interface {
	Kind() Kind
	// References lists the objects and Secrets that the spec names.
	References(*Object) []Key
	Resolve(ctx context.Context, request Request) (Target, error)
	// Read returns the live state of each target, nil where it does not exist.
	Read(ctx context.Context, targets []Target) ([]JSON, error)
	// Write makes the next call of the steps' plans.
	Write(ctx context.Context, steps []Step) (Receipt, error)
}

// Target is a resolved object: the resource that it names and what it wants of it.
type Target interface {
	Claim() Claim
	// Plan compares the live state, nil if there is none, and writes nothing.
	Plan(ctx context.Context, live JSON, terms Terms) (Plan, error)
	// Poll looks once at an operation. An error is the poll's own.
	Poll(ctx context.Context, operation Operation) (Receipt, error)
	// List returns the whole of Claim.Collection, or an error.
	List(ctx context.Context) (map[Name]JSON, error)
	// Lookalikes lists the resources that a create of a target with no name yet
	// could have made.
	Lookalikes(ctx context.Context) ([]Name, error)
}

// Goal is what an object is resolved for.
type Goal int

const (
	// Enforce makes the resource match the spec.
	Enforce Goal = iota
	// Observe needs the resource's name and outputs only.
	Observe
	// Remove needs the name only, and takes it from the pinned identity, if
	// there is one, whatever has become of the spec and its referents.
	Remove
)

// Request is an object to resolve, and its surroundings.
type Request struct {
	Object    *Object
	Tenant    Tenant
	Goal      Goal
	Referents Referents
}

// Referents looks up what a spec names. An adapter returns their errors as they are.
type Referents interface {
	// Object returns a referent that is fit to be used.
	Object(Key) (*Object, Tenant, error)
	// Secret returns one entry of a Secret in the object's namespace, and the
	// Secret's version.
	Secret(ctx context.Context, name, key string) (value []byte, version string, err error)
}

// Claim is what the engine needs to know of a Target.
type Claim struct {
	// Name is empty while the server has yet to pick it.
	Name Name
	// ResourceID is the id that the server picked, for spec.resourceID.
	ResourceID string
	// ServerNamed resources cannot be made again under the same name.
	ServerNamed bool
	// AdoptsLookalike is set where lookalikes are unique, so that one which
	// exists already is the resource meant.
	AdoptsLookalike bool

	// Parent is the resource that writes are serialised on, if not Name itself.
	Parent Name
	// Merged targets on one Parent are read and written together.
	Merged bool
	// MostMerged is how many one Write can carry, if there is a limit.
	MostMerged int
	// Shared targets own only their Parts of the resource, such as grants in a
	// policy. Any number of objects can hold the same part.
	Shared bool
	Parts  []Part
	// Held are parts that the object is known to hold from elsewhere than the
	// engine's own record, such as the status that another controller left.
	Held []Part

	// Hash is equal for two targets that want the same.
	Hash Digest
	// Fields holds a digest of each managed value, at the paths of its Changes.
	Fields map[Path]Digest
	// WriteOnly holds a version of each value that cannot be read back. It must
	// tell nothing about a secret.
	WriteOnly map[Path]string

	// Collection is equal for targets that one List covers, and empty if none does.
	Collection string
	// Interval is the kind's default time between checks; 0 means never.
	Interval time.Duration
	// Settle is how long reads may lag behind a write.
	Settle time.Duration
	// FollowsUp is set when a create is not complete before a FollowUp step.
	FollowsUp bool
	// Secret names the Secret that keeps Receipt.Secrets, for a ServerNamed
	// resource whose create alone tells them. If they are lost on the way, a
	// resource that is known to be ours is deleted and another is made.
	Secret string

	// Annotations are put on the object with its identity; Records, whenever it
	// becomes Ready.
	Annotations, Records map[string]string
	// Skipped explains each value that the cloud would refuse and is left out.
	Skipped []string
}

// Part is a piece of a shared resource, in the adapter's own notation.
type Part string

// Terms are the engine's conditions for a Plan.
type Terms struct {
	// Leave lists the fields that keep their live values in an update.
	Leave []Path
	// Applied holds the versions of the write-only values last sent.
	Applied map[Path]string
	// Release lists the parts that the object held and that nobody wants now.
	Release []Part
	// Claimed reports whether another object wants a part, or may turn out to.
	Claimed func(Part) bool
	// Fresh is set while a resource that holdfast created awaits its follow-up.
	// Since is then when the create was first tried: what is older was there before.
	Fresh bool
	Since time.Time
	// Note is the last Plan.Note that was put on the object.
	Note string
}

// Action is the kind of write that comes next.
type Action string

// The actions of a Plan.
const (
	None     Action = ""
	Create   Action = "create"
	FollowUp Action = "follow-up"
	Update   Action = "update"
	Delete   Action = "delete"
)

// Plan is the difference between a target and its live state.
type Plan struct {
	Action  Action
	Changes []Change
	// Next lists the changes that the next write carries. The others follow in
	// later writes, each planned from a fresh read.
	Next []Path
	// Note is what a series of writes must remember even if the ledger is lost. It
	// replaces the object's note before the next write, or at rest.
	Note string
	// Revokes is set when the write takes parts out of a Shared resource.
	Revokes bool

	// Revision is the live state's etag, if it has one.
	Revision string
	// Outputs are status fields; a nil value removes one.
	Outputs JSON
	// Secrets are outputs that do not belong in status.
	Secrets []Output
	// Aliases are the other names by which a Hint finds the resource, and the
	// names of the resources that it lives inside.
	Aliases []Name
	// Unhealthy says why a resource is not Ready although it may match. Class Busy
	// holds back writes too, and class Leased does only that.
	Unhealthy error
}

// Change is one field that differs, with secrets masked.
type Change struct {
	Path      Path `json:"path"`
	Live      any  `json:"live"`
	Wanted    any  `json:"wanted"`
	Immutable bool `json:"immutable,omitempty"`
}

// Step is a Plan to carry out, with what it was made from.
type Step struct {
	Target Target
	Live   JSON
	Terms  Terms
	Plan   Plan
	// Attempt stays the same while the fate of a write is unknown, so that an API
	// with request ids can drop the repeat.
	Attempt string
}

// Operation is an adapter's handle on a write in progress. It outlives the process.
type Operation string

// Receipt is the answer to a Write or a Poll.
type Receipt struct {
	// Operation is set while the write is still in progress.
	Operation Operation
	// Failure is the error of an operation that ended badly.
	Failure error
	// Results holds each step's new live state, if the answer carried it.
	Results []JSON
	// Name is the one that the server picked.
	Name Name
	// Secrets are the entries of Claim.Secret.
	Secrets map[string]string
	// More is set when a Delete or FollowUp needs another Write.
	More bool
}
