package engine

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// record is what the ledger keeps per object. Its JSON is part of the ledger's
// format. Its maps and pointers are replaced, never changed in place.
type record struct {
	UID string `json:"uid"`

	// Hash is the resolved spec last applied, and Fields its values one by one.
	// A difference in a field that is unchanged here is drift, not an edit.
	Hash   Digest          `json:"hash,omitempty"`
	Fields map[Path]Digest `json:"fields,omitempty"`
	// Fingerprint is how the live state looked against that spec afterwards.
	Fingerprint Digest `json:"fingerprint,omitempty"`
	// Settled covers all that went into the last pass, if that ended Ready.
	Settled Digest `json:"settled,omitempty"`
	// Seen is set once a read, and not just a write's answer, has matched.
	Seen bool `json:"seen,omitempty"`
	// Suspect is set from a hint until the pass that deals with it.
	Suspect bool `json:"suspect,omitempty"`

	// Wants is the hash that the object claims its resource with, once it has
	// been allowed to read it.
	Wants   Digest `json:"wants,omitempty"`
	Aliases []Name `json:"aliases,omitempty"`

	Write   *write `json:"write,omitempty"`
	Attempt string `json:"attempt,omitempty"`
	// Stuck holds a digest of each change that was sent under Hash and did not take.
	Stuck   map[Path]Digest  `json:"stuck,omitempty"`
	Repeats map[Path]*repeat `json:"repeats,omitempty"`
	// Drift is the one being repaired, or left standing.
	Drift *Drift `json:"drift,omitempty"`
}

// write is the last call that changed the resource, kept until a read shows it.
type write struct {
	Action Action `json:"action"`
	// At is when it began, and once it has ended, when it did.
	At        time.Time       `json:"at"`
	Hash      Digest          `json:"hash,omitempty"`
	WriteOnly map[Path]string `json:"writeOnly,omitempty"`

	// What follows tells a value that does not stick from one that was undone.
	// That takes an unbroken watch, so none of it outlives the process.

	// before holds a digest of what each field that it carried was before.
	before map[Path]Digest
	// prior and answered are the revisions before the write and in its answer.
	prior, answered string
	// lagged is set once a read has missed it while it was settling.
	lagged bool

	Operation Operation `json:"operation,omitempty"`
	Parent    Name      `json:"parent,omitempty"`
	// Merged is set if it carried other objects' changes too.
	Merged bool `json:"merged,omitempty"`
	More   bool `json:"more,omitempty"`
}

func (r record) operation() Operation {
	if r.Write == nil {
		return ""
	}
	return r.Write.Operation
}

func ledgerKey(key Key) string { return key.Kind + "/" + key.Namespace + "/" + key.Name }

func (e *Engine) loadLedger() error {
	err := e.ledger.Each(objectTable, func(key string, value []byte) error {
		var r record
		parts := strings.SplitN(key, "/", 3)
		if err := json.Unmarshal(value, &r); err != nil || len(parts) != 3 {
			e.log.Warn("ignoring a damaged ledger record", "entry", key, "error", err)
			return nil
		}
		e.unseen[Key{parts[0], parts[1], parts[2]}] = r
		return nil
	})
	if err != nil {
		return err
	}
	return e.loadSweeps()
}

// finishLoading drops the records of objects that went while holdfast was down,
// and returns the number of objects. A single run may see only some of a
// ledger's objects, so it drops nothing.
func (e *Engine) finishLoading() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	for key := range e.unseen {
		if !e.once {
			e.ledger.Delete(objectTable, ledgerKey(key))
		}
	}
	e.unseen, e.loaded = nil, e.changes
	return len(e.objects)
}

// store replaces the object's record. The caller holds e.mu, which keeps the
// ledger's order of writes the same as ours.
func (e *Engine) store(t *tracked, r record) {
	if reflect.DeepEqual(t.record, r) || e.objects[t.object.Key] != t {
		return
	}
	t.record = r
	e.ledger.Put(objectTable, ledgerKey(t.object.Key), []byte(writeNote(r)))
}
