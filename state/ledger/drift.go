package ledger

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/holdfast-gcp/holdfast/engine"
)

// The bounds of the drift history.
const (
	maxDrifts       = 10_000
	maxDriftAge     = 30 * 24 * time.Hour
	maxValueBytes   = 2 << 10
	maxDriftChanges = 64
	maxDriftValues  = 16 << 10 // bytes of values in one entry
)

// AddDrift queues an entry of the history. Long values are cut, and end in "…".
func (l *Ledger) AddDrift(drift engine.Drift) {
	drift.Actor = cut(drift.Actor, maxValueBytes)
	drift.Changes = slices.Clone(drift.Changes[:min(len(drift.Changes), maxDriftChanges)])
	room := maxDriftValues
	for i := range drift.Changes {
		change := &drift.Changes[i]
		change.Live, change.Wanted = fit(change.Live, &room), fit(change.Wanted, &room)
	}
	value, err := json.Marshal(drift)
	if err != nil {
		l.log.Error("drift left out of the history", "object", drift.Object.String(), "error", err)
		return
	}
	key := timeKey(drift.Detected) + drift.Object.String()
	l.queue(entry{driftBucket, key}, seal([]byte(key), value))
}

// Drifts returns the history, newest first: at most 10,000 entries of the last 30 days.
func (l *Ledger) Drifts() ([]engine.Drift, error) {
	var drifts []engine.Drift
	oldest := timeKey(time.Now().Add(-maxDriftAge))
	err := l.each(driftBucket, func(key string, value []byte) error {
		if key < oldest {
			return nil
		}
		drifts = append(drifts, engine.Drift{})
		return json.Unmarshal(value, &drifts[len(drifts)-1])
	})
	if err != nil {
		return nil, fmt.Errorf("reading the drift history: %w", err)
	}
	slices.Reverse(drifts)
	return drifts, nil
}

// timeKey sorts as the times do.
func timeKey(t time.Time) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(max(t.UnixNano(), 0))))
}

// fit returns value, or the start of its text if it is too long for the room left.
func fit(value any, room *int) any {
	text, isText := value.(string)
	if !isText {
		encoded, err := json.Marshal(value)
		if err != nil {
			return "…"
		}
		text = string(encoded)
	}
	const alwaysKept = 32
	limit := max(min(maxValueBytes, *room), alwaysKept)
	*room -= min(len(text), limit)
	if len(text) <= limit {
		return value
	}
	return cut(text, limit)
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func pruneDrifts(bucket *bolt.Bucket) error {
	var (
		oldest  = timeKey(time.Now().Add(-maxDriftAge))
		cursor  = bucket.Cursor()
		kept    int
		expired [][]byte
	)
	for key, _ := cursor.Last(); key != nil; key, _ = cursor.Prev() {
		if kept++; kept > maxDrifts || string(key) < oldest {
			expired = append(expired, key)
		}
	}
	for _, key := range expired {
		if err := bucket.Delete(key); err != nil {
			return err
		}
	}
	return nil
}
