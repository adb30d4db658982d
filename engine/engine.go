package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/util/workqueue"
)

const (
	defaultWorkers = 64
	firstRetry     = 250 * time.Millisecond
	slowestRetry   = 2 * time.Minute
	// passTimeout bounds a pass whose calls hang; shutdownGrace, the work in
	// flight when the engine stops.
	passTimeout   = 5 * time.Minute
	shutdownGrace = 10 * time.Second
)

// Config is what an Engine is made of. Source, Ledger and Adapters are required.
type Config struct {
	Source   Source
	Ledger   Ledger
	Adapters []Adapter

	// Rate gives the calls a second allowed on a quota. Nil means no limit.
	Rate func(Quota) rate.Limit
	// Workers is the most passes at once; 64 by default. Unless Once is set, a
	// quarter of them are kept for drift.
	Workers int
	// Wrote, if set, is called after each write that the cloud accepted.
	Wrote func(Key)
	// Passed and Repaired, if set, are called after each pass and each repair.
	// They must not block.
	Passed   func(Pass)
	Repaired func(Drift)
	// Once makes Run return when no object can get further by waiting.
	Once bool
	// Forgetful says that the Source keeps no Amendment beyond this run, so that
	// nothing may be created under a name that the server picks.
	Forgetful bool
	// Confined forbids references to other namespaces.
	Confined bool
	Log      *slog.Logger
}

// Engine reconciles the objects of a Source.
type Engine struct {
	source    Source
	ledger    Ledger
	adapters  map[string]Adapter
	workers   int
	wrote     func(Key)
	passed    func(Pass)
	repaired  func(Drift)
	once      bool
	confined  bool
	forgetful bool
	log       *slog.Logger

	queue     *queue
	budgets   *budgets
	backoff   workqueue.TypedRateLimiter[Key]
	started   chan struct{}
	startedAt time.Time
	busy      atomic.Int32
	// running ends when Run is told to stop. Passes outlive it by shutdownGrace.
	running context.Context
	stop    context.CancelFunc

	// mu guards all that follows, and each tracked. It is never held over I/O.
	mu      sync.Mutex
	objects map[Key]*tracked
	// unseen holds the ledger's records until their objects turn up.
	unseen map[Key]record
	// tenures holds the Tenant.Tenure that each namespace's records belong to.
	tenures    map[string]string
	dependents index[Key]
	claimants  index[Name]
	listeners  index[Name]
	swept      index[string]
	sweeps     map[string]*sweepGroup
	parents    map[Name]*parentLock
	batches    map[task][]*pass
	// unexamined holds each object that has had no pass, with its place in the
	// order of changes.
	unexamined map[Key]int
	changes    int
	// loaded is the number of changes up to the first load, or the last new tenure.
	loaded int
	// expected holds the objects that a timer or a budget will bring back.
	expected map[Key]bool
}

// New returns an Engine that is ready to Run, once.
func New(config Config) *Engine {
	e := &Engine{
		source:     config.Source,
		ledger:     config.Ledger,
		adapters:   map[string]Adapter{},
		workers:    cmp.Or(config.Workers, defaultWorkers),
		wrote:      config.Wrote,
		passed:     config.Passed,
		repaired:   config.Repaired,
		once:       config.Once,
		confined:   config.Confined,
		forgetful:  config.Forgetful,
		log:        cmp.Or(config.Log, slog.Default()),
		backoff:    workqueue.NewTypedItemExponentialFailureRateLimiter[Key](firstRetry, slowestRetry),
		started:    make(chan struct{}),
		objects:    map[Key]*tracked{},
		unseen:     map[Key]record{},
		tenures:    map[string]string{},
		sweeps:     map[string]*sweepGroup{},
		parents:    map[Name]*parentLock{},
		batches:    map[task][]*pass{},
		unexamined: map[Key]int{},
		expected:   map[Key]bool{},
	}
	for _, adapter := range config.Adapters {
		e.adapters[adapter.Kind().Name] = adapter
	}
	e.budgets = &budgets{nominal: config.Rate, resume: func(t task, p priority) { e.queue.add(t, p) }}
	if config.Rate == nil {
		e.budgets.nominal = func(Quota) rate.Limit { return rate.Inf }
	}
	return e
}

// Run reconciles until ctx ends, then lets the passes in flight finish. It
// returns an error only if it could not start or could not save the ledger.
func (e *Engine) Run(ctx context.Context) error {
	e.running, e.stop = context.WithCancel(ctx)
	defer e.stop()
	room := e.workers
	if !e.once {
		room -= e.workers / 4
	}
	e.queue, e.startedAt = newQueue(room), time.Now()
	context.AfterFunc(e.running, e.queue.close)

	if err := errors.Join(e.loadLedger(), e.loadTenures()); err != nil {
		return fmt.Errorf("reading the ledger: %w", err)
	}
	if err := e.source.Start(e.running, e.changed); err != nil {
		return err
	}
	e.log.Info("watching", "objects", e.finishLoading())
	close(e.started)
	e.stopIfFinished()

	working, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	var workers sync.WaitGroup
	for range e.workers {
		workers.Go(func() { e.work(working) })
	}
	<-e.running.Done()
	deadline := time.AfterFunc(shutdownGrace, abort)
	defer deadline.Stop()
	workers.Wait()
	return e.ledger.Sync(context.WithoutCancel(ctx))
}

func (e *Engine) work(ctx context.Context) {
	for {
		t, p, open := e.queue.next()
		if !open || e.running.Err() != nil {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, passTimeout)
		e.busy.Add(1)
		switch t.kind {
		case objectTask:
			e.runObject(ctx, t, p)
		case batchTask:
			e.runBatch(ctx, t)
		case sweepTask:
			e.runSweep(ctx, t, p)
		}
		e.busy.Add(-1)
		e.queue.free(p)
		cancel()
		e.stopIfFinished()
	}
}

func (e *Engine) stopIfFinished() {
	if !e.once {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.expected) == 0 && e.queue.idle() {
		e.stop()
	}
}

// wake queues a pass over each object.
func (e *Engine) wake(p priority, keys ...Key) {
	for _, key := range keys {
		e.queue.add(task{key: key}, p)
	}
}
