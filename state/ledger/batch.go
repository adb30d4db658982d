package ledger

import (
	"cmp"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// batch is the content of one transaction. A nil value deletes its entry.
type batch struct {
	writes map[entry][]byte
	done   chan struct{}
	err    error // set before done is closed
}

type entry struct{ bucket, key string }

func newBatch() *batch { return &batch{writes: map[entry][]byte{}, done: make(chan struct{})} }

func (b *batch) apply(tx *bolt.Tx) error {
	// bbolt splits pages only at commit, so keys out of order cost quadratic time.
	entries := slices.SortedFunc(maps.Keys(b.writes), func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.bucket, y.bucket), cmp.Compare(x.key, y.key))
	})
	var (
		bucket, drifts *bolt.Bucket
		err            error
	)
	for i, at := range entries {
		if i == 0 || at.bucket != entries[i-1].bucket {
			if bucket, err = tx.CreateBucketIfNotExists([]byte(at.bucket)); err != nil {
				return err
			}
			if at.bucket == driftBucket {
				drifts = bucket
			}
		}
		if sealed := b.writes[at]; sealed != nil {
			err = bucket.Put([]byte(at.key), sealed)
		} else {
			err = bucket.Delete([]byte(at.key))
		}
		if err != nil {
			return err
		}
	}
	if drifts != nil {
		return pruneDrifts(drifts)
	}
	return nil
}
