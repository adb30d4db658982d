package feeds

import (
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// unechoedWrites is how many it takes to suspect a feed, since any one message may be lost.
const unechoedWrites = 3

// echo flags a subscription that says nothing of our own writes. A deleted feed,
// a revoked grant or a wrong scope gives no other sign.
type echo struct {
	log      *slog.Logger
	silent   prometheus.Gauge
	patience time.Duration

	mu              sync.Mutex
	heard           time.Time
	writes          int         // since heard
	deadline        *time.Timer // set from the last write that it takes
	flagged, closed bool
}

func (e *echo) expect() {
	e.mu.Lock()
	defer e.mu.Unlock()
	// An echo can overtake the answer to its write.
	if e.closed || time.Since(e.heard) < e.patience/100 {
		return
	}
	if e.writes++; e.writes == unechoedWrites {
		since := e.heard
		e.deadline = time.AfterFunc(e.patience, func() { e.flag(since) })
	}
}

func (e *echo) flag(since time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed || !e.heard.Equal(since) {
		return
	}
	e.flagged = true
	e.silent.Set(1)
	e.log.Warn("the subscription does not echo holdfast's own writes, so drift may wait for the sweep; run `holdfast feeds check`",
		"writes", e.writes, "patience", e.patience)
}

func (e *echo) hear() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.heard, e.writes = time.Now(), 0
	e.stopDeadline()
	if e.flagged {
		e.flagged = false
		e.silent.Set(0)
		e.log.Info("the subscription speaks again")
	}
}

func (e *echo) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	e.stopDeadline()
}

func (e *echo) stopDeadline() {
	if e.deadline != nil {
		e.deadline.Stop()
		e.deadline = nil
	}
}
