package engine

import (
	"context"
	"time"
)

// Ledger is the engine's memory across restarts. It may be lost: that costs a
// read per object and nothing else.
//
// Put, Delete and AddDrift never block. They take effect in the order of the
// calls, and are durable once a later Sync has returned.
type Ledger interface {
	// Each visits a table's entries. The value is valid during the visit only.
	Each(table Table, visit func(key string, value []byte) error) error
	Put(table Table, key string, value []byte)
	Delete(table Table, key string)
	// AddDrift replaces an entry with the same Object and Detected, if there is one.
	AddDrift(Drift)
	Sync(ctx context.Context) error
}

// Table is a set of ledger entries.
type Table string

const (
	objectTable Table = "objects"
	sweepTable  Table = "sweeps"
)

// Drift is one outside change to a managed resource, and what came of it.
type Drift struct {
	Object   Key  `json:"object"`
	Resource Name `json:"resource"`
	// Changes is empty when the whole resource was deleted.
	Changes []Change `json:"changes,omitempty"`
	Layer   Layer    `json:"layer"`
	Actor   string   `json:"actor,omitempty"`

	// Noticed is when the message was published, or the sweep looked.
	Noticed time.Time `json:"noticed"`
	// Detected is when a read confirmed the drift.
	Detected time.Time `json:"detected"`
	// Repaired is zero while the drift stands.
	Repaired time.Time `json:"repaired,omitzero"`
}

// Layer is a way of noticing drift.
type Layer string

// The layers of detection.
const (
	AssetFeed Layer = "asset feed"
	AuditLog  Layer = "audit log"
	Sweep     Layer = "sweep"
)

// Hint says that a cloud resource may have changed. It is never trusted for
// more than that: at worst it costs a read.
type Hint struct {
	// Names are spellings of the resource. One match is enough.
	Names   []Name
	Deleted bool
	Layer   Layer
	// Actor made the change, if the layer knows and it was not holdfast.
	Actor string
	// Changed is when the resource changed; Published, when the message left.
	Changed, Published time.Time
}
