package engine

import (
	"errors"
	"fmt"
	"time"
)

const (
	updateFailedPrefix = "Update call failed: "
	deleteFailedPrefix = "Delete call failed: "

	// forgivenFailures passing faults in a row leave the status as it is.
	forgivenFailures = 2
	// hopelessAfter retries, about a minute's worth, end the wait of a single run
	// for something that may never come.
	hopelessAfter  = 8
	longestMessage = 4096
)

// outcome is how a pass ended. The zero value changes nothing and waits to be woken.
type outcome struct {
	// reason and message become the Ready condition, unless reason is empty.
	reason  Reason
	message string
	outputs JSON
	secrets []Output

	// again runs the next pass at once, after at that delay, retry with backoff,
	// and budget when that has room.
	again  bool
	after  time.Duration
	retry  bool
	budget *Quota
	// final is a failure that waiting is unlikely to mend.
	final bool
}

func reported(reason Reason, format string, args ...any) outcome {
	return outcome{reason: reason, message: fmt.Sprintf(format, args...)}
}

// waiting is a delay that is nobody's fault. An object not known to differ stays Ready.
func (p *pass) waiting(format string, args ...any) outcome {
	switch {
	case p.object.Deleting:
		return reported(Deleting, format, args...)
	case p.object.Ready() && !p.differs && (p.target == nil || p.record.Hash == "" || p.record.Hash == p.claim.Hash):
		return outcome{}
	}
	return reported(Updating, format, args...)
}

// failed is the one place where an error becomes an outcome.
func (p *pass) failed(err error) outcome {
	if dependency, ok := errors.AsType[*dependencyError](err); ok {
		return reported(dependency.reason, "%s", dependency.message)
	}
	if spent, ok := errors.AsType[*overBudget](err); ok {
		o := outcome{budget: &spent.quota}
		if p.object.Ready() {
			o.reason, o.message = p.waiting("Waiting for quota").reason, "Waiting for quota"
		}
		return o
	}
	if errors.Is(err, ErrGone) {
		return outcome{}
	}
	if errors.Is(err, ErrChanged) {
		return outcome{after: 20 * time.Millisecond} // time for the watch to bring the change
	}

	failures := p.e.backoff.NumRequeues(p.object.Key)
	o := reported(UpdateFailed, "%s%v", updateFailedPrefix, err)
	if p.object.Deleting {
		o = reported(DeleteFailed, "%s%v", deleteFailedPrefix, err)
	}
	switch class := ClassOf(err); class {
	case Throttled:
		classified, _ := errors.AsType[*Error](err)
		p.e.budgets.shrink(classified.Quota)
		o = p.waiting("Waiting for quota: %v", err)
	case Busy:
		o = p.waiting("Waiting: %v", err)
		o.after = min(firstRetry<<min(failures, 8), 10*time.Second)
	case Transient, Stale:
		if failures < forgivenFailures {
			o = p.waiting("Update in progress")
			if p.object.Deleting {
				o.message = "Deletion in progress"
			}
		}
		o.again = class == Stale && failures == 0
	case InUse:
		if p.hasDependents() {
			o = p.waiting("Waiting for the objects that use it: %v", err)
		}
	case Leased:
		o, o.final = reported(ManagementConflict, "%v", err), true
	case NotFound, Denied, Invalid, Premature:
		o.final = class != Premature || failures >= hopelessAfter
		if p.unready != (Key{}) && !p.object.Deleting && p.target != nil {
			o = reported(DependencyNotReady, "%s", notReady(p.unready).message)
		}
	}
	o.retry = true
	return o
}

func (p *pass) hasDependents() bool {
	p.e.mu.Lock()
	defer p.e.mu.Unlock()
	return len(p.e.dependents.find(p.object.Key)) > 0
}
