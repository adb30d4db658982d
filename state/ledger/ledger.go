// Package ledger keeps the engine's memory in one bbolt file.
//
// Writes are queued and committed in groups by one goroutine, so that no worker
// waits for the disk unless it asks to. The file may be lost: one that is
// damaged is set aside and replaced by an empty one.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	commitDelay = 50 * time.Millisecond
	retryDelay  = time.Second
)

var errClosed = errors.New("the ledger is closed")

// Ledger is an engine.Ledger. It is safe for concurrent use.
type Ledger struct {
	db  *bolt.DB
	log *slog.Logger

	queued, awaited  chan struct{} // wake the committer: soon, and at once
	closing, stopped chan struct{}
	close            func() error

	mu         sync.Mutex
	next       *batch
	committing *batch // nil between commits
}

var _ engine.Ledger = (*Ledger)(nil)

// Open opens the ledger at path, or creates it. An empty path gives a ledger
// that lasts until Close. A nil log discards.
func Open(path string, log *slog.Logger) (*Ledger, error) {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	db, err := openFile(path, log)
	if err != nil {
		return nil, err
	}
	l := &Ledger{
		db: db, log: log, next: newBatch(),
		queued: make(chan struct{}, 1), awaited: make(chan struct{}, 1),
		closing: make(chan struct{}), stopped: make(chan struct{}),
	}
	l.close = sync.OnceValue(func() error {
		close(l.closing)
		<-l.stopped
		return errors.Join(l.commit(), db.Close())
	})
	go l.commitUntilClosed()
	return l, nil
}

// Close commits what is queued and releases the file.
func (l *Ledger) Close() error { return l.close() }

// Each visits a table's entries in key order, those queued so far included.
// The visit may call Put and Delete, but not Sync.
func (l *Ledger) Each(table engine.Table, visit func(key string, value []byte) error) error {
	return l.each(tablePrefix+string(table), visit)
}

func (l *Ledger) each(name string, visit func(key string, value []byte) error) error {
	if err := l.Sync(context.Background()); err != nil {
		return err
	}
	return l.db.View(func(tx *bolt.Tx) error {
		bucket := tx.Bucket([]byte(name))
		if bucket == nil {
			return nil
		}
		return bucket.ForEach(func(key, sealed []byte) error { return visit(string(key), sealed[checksumSize:]) })
	})
}

// Put queues a copy of value.
func (l *Ledger) Put(table engine.Table, key string, value []byte) {
	l.queue(entry{tablePrefix + string(table), key}, seal([]byte(key), value))
}

// Delete queues the removal of an entry.
func (l *Ledger) Delete(table engine.Table, key string) {
	l.queue(entry{tablePrefix + string(table), key}, nil)
}

func (l *Ledger) queue(at entry, sealed []byte) {
	if at.key == "" || len(at.key) > bolt.MaxKeySize {
		// It would fail every commit from now on.
		l.log.Error("ledger entry dropped: its key is empty or too long", "table", at.bucket, "length", len(at.key))
		return
	}
	l.mu.Lock()
	l.next.writes[at] = sealed
	l.mu.Unlock()
	signal(l.queued)
}

// Sync returns once every earlier write is on disk. If it fails, the writes
// stay queued and are tried again.
func (l *Ledger) Sync(ctx context.Context) error {
	l.mu.Lock()
	last := l.committing
	if len(l.next.writes) > 0 {
		last = l.next
		signal(l.awaited)
	}
	l.mu.Unlock()
	if last == nil {
		return nil
	}
	select {
	case <-last.done:
		return last.err
	case <-l.stopped:
		return errClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (l *Ledger) commitUntilClosed() {
	defer close(l.stopped)
	var (
		due     <-chan time.Time
		failing bool
	)
	for {
		select {
		case <-l.closing:
			return
		case <-l.queued:
			if due == nil {
				due = time.After(commitDelay)
			}
			continue
		case <-l.awaited:
		case <-due:
		}
		due = nil
		err := l.commit()
		if err != nil {
			due = time.After(retryDelay)
		}
		switch {
		case err != nil && !failing:
			l.log.Error("ledger commit failed; retrying until it works", "error", err)
		case err == nil && failing:
			l.log.Info("ledger commits work again")
		}
		failing = err != nil
	}
}

func (l *Ledger) commit() error {
	l.mu.Lock()
	b := l.next
	if len(b.writes) == 0 {
		l.mu.Unlock()
		return nil
	}
	l.committing, l.next = b, newBatch()
	l.mu.Unlock()

	err := l.db.Update(b.apply)

	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		b.err = fmt.Errorf("writing the ledger %s: %w", l.db.Path(), err)
		maps.Copy(b.writes, l.next.writes) // later writes win
		l.next.writes = b.writes
	}
	l.committing = nil
	close(b.done)
	return b.err
}
