package engine

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/time/rate"
)

// Pass is one look at one object, as told to Config.Passed.
type Pass struct {
	Object Key
	// Reason is the condition that it ended in, or empty if it left that alone.
	Reason Reason
	Took   time.Duration
}

// Progress is what the engine knows of an object beyond its status.
type Progress struct {
	Waits Wait `json:"waits"`
	// Until is when a WaitOperation, WaitTimer or WaitRetry ends.
	Until time.Time `json:"until,omitzero"`
	// Quota is the spent one of a WaitQuota.
	Quota Quota `json:"quota,omitzero"`
	// Failures counts the passes in a row that had to be retried.
	Failures int `json:"failures,omitempty"`
	// Read is when this process last read the resource on its own, not in a list.
	Read time.Time `json:"read,omitzero"`
	// Sweep is when the next check for drift is due, if one is.
	Sweep time.Time `json:"sweep,omitzero"`
}

// Wait is what brings an object's next pass.
type Wait string

// The waits of a Progress.
const (
	// WaitChange is for an edit, a referent, a hint or the sweep.
	WaitChange    Wait = "change"
	WaitWorker    Wait = "worker"
	WaitPass      Wait = "pass" // one is under way
	WaitOperation Wait = "operation"
	WaitTimer     Wait = "timer"
	WaitRetry     Wait = "retry"
	WaitQuota     Wait = "quota"
)

// appointment is what an object's last pass arranged for the next.
type appointment struct {
	waits Wait
	until time.Time
	quota Quota
}

// Progress returns where an object stands, or false if it is not being reconciled.
func (e *Engine) Progress(key Key) (Progress, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := e.objects[key]
	if t == nil {
		return Progress{}, false
	}
	progress := Progress{Waits: WaitChange, Failures: e.backoff.NumRequeues(key), Read: t.lastRead}
	for _, id := range e.swept.of(key) {
		if group := e.sweeps[id]; group != nil {
			progress.Sweep = group.due
		}
	}
	switch waiting, running := e.queue.holds(task{key: key}); {
	case running:
		progress.Waits = WaitPass
	case waiting:
		progress.Waits = WaitWorker
	case t.next != nil:
		progress.Waits, progress.Until, progress.Quota = t.next.waits, t.next.until, t.next.quota
		// A pass out of turn leaves the timers of earlier ones set.
		if due := e.queue.nextDue(task{key: key}); !due.IsZero() && due.Before(progress.Until) {
			progress.Until = due
		}
	}
	return progress, true
}

// Started reports whether Run has loaded the Source. Until then, Objects is not
// all of them.
func (e *Engine) Started() bool {
	select {
	case <-e.started:
		return true
	default:
		return false
	}
}

// Dependents returns the objects whose specs refer to key, in no order.
func (e *Engine) Dependents(key Key) []Key {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.dependents.find(key)
}

// Objects returns the objects of every kind that has an Adapter, in no order.
// They include those that their Tenant excludes.
func (e *Engine) Objects() []*Object {
	e.mu.Lock()
	defer e.mu.Unlock()
	objects := make([]*Object, 0, len(e.objects))
	for _, t := range e.objects {
		objects = append(objects, t.object)
	}
	return objects
}

// Load is the work that the engine has before it.
type Load struct {
	// Queued has an entry for each priority, the most urgent first.
	Queued  []Queued `json:"queued"`
	Workers int      `json:"workers"`
	Busy    int      `json:"busy"`
	// Budgets are those that have a limit and have been used.
	Budgets []Budget `json:"budgets"`
}

// Queued is the work of one priority that waits for a worker.
type Queued struct {
	// Priority is drift, resume, edit, retry or sweep.
	Priority string `json:"priority"`
	Tasks    int    `json:"tasks"`
}

// Budget is the state of one quota. Rates are calls a second.
type Budget struct {
	Quota Quota `json:"quota"`
	// Rate is below Nominal for a while after a quota error.
	Rate    float64 `json:"rate"`
	Nominal float64 `json:"nominal"`
	// Available of Burst calls can be made at once.
	Available int `json:"available"`
	Burst     int `json:"burst"`
	Parked    int `json:"parked"`
}

// Load returns the depth of the queue and the state of the budgets.
func (e *Engine) Load() Load {
	load := Load{Workers: e.workers, Busy: int(e.busy.Load()), Budgets: e.budgets.states()}
	slices.SortFunc(load.Budgets, func(a, b Budget) int {
		return cmp.Or(cmp.Compare(a.Quota.Project, b.Quota.Project), cmp.Compare(a.Quota.API, b.Quota.API),
			cmp.Compare(strconv.FormatBool(a.Quota.Write), strconv.FormatBool(b.Quota.Write)))
	})
	var depths [priorities]int
	if e.Started() {
		depths = e.queue.depths()
	}
	for p, name := range [priorities]string{"drift", "resume", "edit", "retry", "sweep"} {
		load.Queued = append(load.Queued, Queued{name, depths[p]})
	}
	return load
}

func (b *budgets) states() []Budget {
	b.mu.Lock()
	defer b.mu.Unlock()
	states := []Budget{}
	for quota := range b.byQuota {
		if found := b.get(quota); found.nominal != rate.Inf {
			states = append(states, Budget{
				Quota: quota, Rate: float64(found.Limit()), Nominal: float64(found.nominal),
				Available: max(0, int(found.Tokens())), Burst: found.Burst(), Parked: found.line.len(),
			})
		}
	}
	return states
}
