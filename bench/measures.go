package main

import (
	"fmt"
	"slices"
	"sync"
)

// measure is a row of the report. Its texts may name a field of the scale, as {Large}.
type measure struct {
	scenario, name string
	target         *target
}

// target is a bound on the controller's median.
type target struct {
	Bound   float64 `json:"bound"`
	AtLeast bool    `json:"atLeast,omitempty"`
}

func atMost(bound float64) *target  { return &target{Bound: bound} }
func atLeast(bound float64) *target { return &target{Bound: bound, AtLeast: true} }

func (t *target) metBy(value float64) bool {
	return value == t.Bound || t.AtLeast == (value > t.Bound)
}

func (t *target) String() string {
	if t.AtLeast {
		return fmt.Sprint("≥ ", t.Bound)
	}
	return fmt.Sprint("≤ ", t.Bound)
}

// measures are in the order of the report.
var measures []*measure

func row(scenario, name string, target *target) *measure {
	m := &measure{scenario, name, target}
	measures = append(measures, m)
	return m
}

func convergenceOf(scenario string, mostMiB float64) convergence {
	return convergence{
		rate:         row(scenario, "objects Ready a second", nil),
		share:        row(scenario, "% of the ceiling", atLeast(80)),
		cpu:          row(scenario, "own CPU an object, ms", atMost(5)),
		apiServerCPU: row(scenario, "API server's CPU an object, ms", nil),
		simulatorCPU: row(scenario, "simulator's CPU an object, ms", nil),
		writes:       row(scenario, "object writes an object", atMost(2)),
		events:       row(scenario, "Events an object", nil),
		calls:        row(scenario, "cloud calls an object", atMost(3.3)),
		memory:       row(scenario, "peak resident MiB", atMost(mostMiB)),
	}
}

// A repair needs a read and a write, and may take 50 ms more.
var repairBound = milliseconds(2*latency) + 50

func repairTimesOf(scenario string, bound float64) repairTimes {
	return repairTimes{row(scenario, "message to repair, median ms", nil), row(scenario, "message to repair, p99 ms", atMost(bound))}
}

func idlenessOf(scenario string, cpu *target) idleness {
	return idleness{
		calls:  row(scenario, "cloud calls an interval", nil),
		writes: row(scenario, "Kubernetes writes", atMost(0)),
		cpu:    row(scenario, "% of a core", cpu),
		memory: row(scenario, "peak resident MiB", atMost(200)),
	}
}

const (
	behindCreates = "Drift with {Large} creates queued too"
	stormScenario = "{Storm} drift at once, quotas on"
	chainScenario = "Chain of 10, in reverse"
	idleScenario  = "Idle, {Large} in 20 projects, scaled"
	restarting    = "Restart over {Large}"
	tenantsOf     = "{Small} in {Namespaces} namespaces"
	engineAlone   = "The engine alone"
)

var (
	small = convergenceOf("Converge {Small}", 100)
	large = convergenceOf("Converge {Large}", 200)

	driftAtRest        = repairTimesOf("Drift among {Large}", repairBound)
	driftBesideStarved = repairTimesOf("Drift beside a namespace out of quota", 2*repairBound)
	driftBehindCreates = repairTimesOf(behindCreates, 2*repairBound)
	backlogLeft        = row(behindCreates, "creates still queued at the end", atLeast(1))

	stormTime       = row(stormScenario, "all repaired, s", nil)
	stormOverBudget = row(stormScenario, "% of the time that the budget allows", atMost(110))
	stormRefused    = row(stormScenario, "% of calls refused", atMost(1))

	chainTime     = row(chainScenario, "all Ready, s", nil)
	chainOverhead = row(chainScenario, "ms a hop above its calls", atMost(50))

	idleScaled    = idlenessOf(idleScenario, nil)
	idleShare     = row(idleScenario, "% of the baseline's calls", atMost(2))
	idleAtDefault = idlenessOf("Idle at the default 600 s", atMost(1))

	restartReads     = row(restarting, "settled objects read", atMost(0))
	restartReady     = row(restarting, "new object Ready after the start, s", nil)
	restartAfterSync = row(restarting, "and after the caches synced, s", atMost(2))

	tenantsMemory   = row(tenantsOf, "peak resident MiB", nil)
	memoryPerTenant = row(tenantsOf, "KiB more a namespace", atMost(50))

	aloneRate         = [2]*measure{row(engineAlone, "reconciles a second, {Large}", nil), row(engineAlone, "reconciles a second, ten times as many", nil)}
	aloneTime         = [2]*measure{row(engineAlone, "s for {Large}", nil), row(engineAlone, "s for ten times as many", nil)}
	aloneTimeGrowth   = row(engineAlone, "growth of time", atMost(12))
	aloneMemoryGrowth = row(engineAlone, "growth of peak memory", atMost(12))
)

// results holds a sample for each run.
type results struct {
	mu      sync.Mutex
	samples map[cell][]float64
}

type cell struct {
	measure *measure
	role    role
}

func (r *results) add(m *measure, as role, value float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.samples == nil {
		r.samples = map[cell][]float64{}
	}
	r.samples[cell{m, as}] = append(r.samples[cell{m, as}], value)
}

func (r *results) of(m *measure, as role) []float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.samples[cell{m, as}])
}

// last returns the sample of the run in progress.
func (r *results) last(m *measure, as role) (float64, bool) {
	samples := r.of(m, as)
	if len(samples) == 0 {
		return 0, false
	}
	return samples[len(samples)-1], true
}
