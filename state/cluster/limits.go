package cluster

import (
	"context"
	"sync"

	"golang.org/x/time/rate"

	"github.com/holdfast-gcp/holdfast/engine"
)

// A write that waits for its namespace's limit holds one of the engine's
// workers, so only a few may. The others are turned away as Busy.
const (
	maxWaitersPerNamespace = 4
	maxWaiters             = 16
)

// wholeClient stands in for a namespace.
const wholeClient = ""

type rateLimit struct {
	QPS   int `json:"qps"`
	Burst int `json:"burst"`
}

// limits is the client's flowcontrol.RateLimiter, and holds each namespace's too.
type limits struct {
	mu       sync.Mutex
	limiters map[string]*limiter
	waiters  int
}

type limiter struct {
	*rate.Limiter
	setting rateLimit
	waiters int
}

// set replaces all limits. One that stays the same keeps its tokens.
func (l *limits) set(settings map[string]rateLimit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	limiters := map[string]*limiter{}
	for namespace, setting := range settings {
		kept := l.limiters[namespace]
		if kept == nil || kept.setting != setting {
			kept = &limiter{Limiter: rate.NewLimiter(rate.Limit(setting.QPS), setting.Burst), setting: setting}
		}
		limiters[namespace] = kept
	}
	l.limiters = limiters
}

// waitFor admits one write to a namespace.
func (l *limits) waitFor(ctx context.Context, namespace string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.limiters[namespace]
	if own == nil || own.Allow() {
		return nil
	}
	if own.waiters >= maxWaitersPerNamespace || l.waiters >= maxWaiters {
		return engine.Errorf(engine.Busy, "namespace %s is at its limit of %d Kubernetes writes a second", namespace, own.setting.QPS)
	}
	own.waiters++
	l.waiters++
	l.mu.Unlock()
	err := own.Wait(ctx)
	l.mu.Lock()
	own.waiters--
	l.waiters--
	return err
}

var unlimited = rate.NewLimiter(rate.Inf, 0)

func (l *limits) client() *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if set := l.limiters[wholeClient]; set != nil {
		return set.Limiter
	}
	return unlimited
}

func (l *limits) Wait(ctx context.Context) error { return l.client().Wait(ctx) }
func (l *limits) Accept()                        { _ = l.Wait(context.Background()) }
func (l *limits) TryAccept() bool                { return l.client().Allow() }
func (l *limits) QPS() float32                   { return float32(l.client().Limit()) }
func (l *limits) Stop()                          {}
