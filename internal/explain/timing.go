package explain

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/holdfast-gcp/holdfast/engine"
)

// addTiming replaces what holds in general with what the controller has arranged.
func (x *Explainer) addTiming(ctx context.Context, cause *Cause) {
	if !cause.Timed() {
		return
	}
	progress, known := x.world.Progress(ctx, cause.Object)
	if !known {
		return
	}
	switch progress.Waits {
	case engine.WaitPass:
		cause.Next = Next{Text: "holdfast is working on it now."}
	case engine.WaitWorker:
		cause.Next = Next{Text: "It is in the queue, and waits for a worker."}
	case engine.WaitOperation:
		cause.Next = Next{"holdfast asks whether Google's operation has ended", progress.Until}
	case engine.WaitTimer:
		cause.Next = Next{"holdfast looks again", progress.Until}
	case engine.WaitRetry:
		cause.Next = Next{fmt.Sprintf("holdfast makes attempt %d", progress.Failures+1), progress.Until}
		if !progress.Sweep.IsZero() && progress.Sweep.Before(progress.Until) {
			cause.Next = Next{"Before the next attempt is due, the sweep checks it", progress.Sweep}
		}
	case engine.WaitQuota:
		cause.Next = Next{Text: "holdfast goes on as soon as its budget has room: " + quotaName(progress.Quota) + "."}
	case engine.WaitChange:
		if cause.Type == causeFailed {
			cause.Next = Next{Text: "A retry would not help, so holdfast waits for the manifest or the resource to change."}
			if cause.Next.At = progress.Sweep; !progress.Sweep.IsZero() {
				cause.Next.Text += " It next checks"
			}
		}
	}
}

// Timed reports whether a controller could tell when the cause is next dealt with.
func (c Cause) Timed() bool {
	return c.Type == causeFailed || c.Type == causeConflict || c.Type == causeWorking || c.Type == causeQueued
}

func (x *Explainer) nextCheck(ctx context.Context, key engine.Key) Next {
	if progress, _ := x.world.Progress(ctx, key); !progress.Sweep.IsZero() {
		return Next{"Unless it is edited or a feed tells of a change, the sweep checks it", progress.Sweep}
	}
	return Next{Text: "Nothing, until it is edited or the resource changes."}
}

func quotaName(quota engine.Quota) string {
	access := "reads"
	if quota.Write {
		access = "writes"
	}
	return fmt.Sprintf("%s %s in %s", quota.API, access, cmp.Or(quota.Project, "the default project"))
}

// Sentence is Text, ended with the time left if there is one.
func (n Next) Sentence(now time.Time) string {
	switch {
	case n.At.IsZero():
		return n.Text
	case n.At.Sub(now) < time.Second:
		return n.Text + " now."
	}
	return fmt.Sprintf("%s in %s.", n.Text, n.At.Sub(now).Round(time.Second))
}
