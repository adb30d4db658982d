package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// estate is a lab with many settled topics, which the scenarios share in turn.
type estate struct {
	*bench
	*lab
	topics []topic
	// untouched have not drifted yet. One that drifts again and again is treated as a fight.
	untouched []topic
}

func (b *bench) estate(ctx context.Context) error {
	if err := b.ceilingLarge(ctx); err != nil {
		return fmt.Errorf("ceiling: %w", err)
	}
	return b.inLab(ctx, "estate", func(ctx context.Context, l *lab) error {
		topics := topicsIn(projects, b.Large, "topic")
		e := &estate{bench: b, lab: l, topics: topics, untouched: topics}
		for _, step := range []struct {
			name string
			run  func(context.Context) error
		}{
			{"converge", func(ctx context.Context) error {
				return b.converge(ctx, l, b.controller(), topics, b.Interval, large)
			}},
			{"idle", func(ctx context.Context) error { return e.idle(ctx, measured) }},
			{"drift", func(ctx context.Context) error { return e.drift(ctx, measured, driftAtRest) }},
			{"chain", func(ctx context.Context) error { return e.chain(ctx, measured) }},
			{"restart", func(ctx context.Context) error { return e.restart(ctx, b.holdfast("")) }},
			{"storm", e.storm},
			{"baseline", e.poll},
			{"drift under load", e.driftUnderLoad},
		} {
			slog.Info("estate", "step", step.name)
			if err := step.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", step.name, err)
			}
		}
		return nil
	})
}

// poll has the baseline take the settled estate over.
func (e *estate) poll(ctx context.Context) error {
	if err := e.restart(ctx, e.baseline(lifted)); err != nil {
		return err
	}
	if err := e.idle(ctx, lifted); err != nil {
		return err
	}
	ours, _ := e.results.last(idleScaled.calls, measured)
	theirs, _ := e.results.last(idleScaled.calls, lifted)
	e.results.add(idleShare, measured, 100*ours/theirs)

	// Both are a matter of waiting, so they can share the time.
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return e.drift(ctx, lifted, driftAtRest) })
	group.Go(func() error { return e.chain(ctx, lifted) })
	return group.Wait()
}

// synced finds holdfast's word that its caches have synced.
var synced = regexp.MustCompile(`time=(\S+) level=INFO msg=watching`)

// restart starts a subject over the settled objects and one new one.
func (e *estate) restart(ctx context.Context, s subject) error {
	if _, err := e.settle(ctx); err != nil {
		return err
	}
	e.stop()
	newcomer := topicsIn(1, 1, fmt.Sprint("new-at-start-", e.starts))
	if err := e.createTopics(ctx, newcomer, e.Interval); err != nil {
		return err
	}
	seen, err := e.follow(ctx, "PubSubTopic")
	if err != nil {
		return err
	}
	defer seen.stop()
	before, err := e.read(ctx)
	if err != nil {
		return err
	}
	if err := e.start(s); err != nil {
		return err
	}
	ready, err := e.awaitReady(ctx, seen, 1)
	if err != nil {
		return err
	}
	reads, err := e.readsOfSettled(ctx, before)
	if err != nil {
		return err
	}
	e.results.add(restartReads, s.role, float64(reads))
	e.results.add(restartReady, s.role, ready.Sub(e.running.started).Seconds())
	log, err := os.ReadFile(e.running.log)
	if found := synced.FindSubmatch(log); found != nil {
		var at time.Time
		at, err = time.Parse(time.RFC3339Nano, string(found[1]))
		e.results.add(restartAfterSync, s.role, ready.Sub(at).Seconds())
	}
	return errors.Join(err, e.verify(ctx, newcomer))
}

// readsOfSettled counts the estate's topics that are read one by one, until all
// have been or five seconds pass without one more.
func (e *estate) readsOfSettled(ctx context.Context, since reading) (int, error) {
	unread := map[string]bool{}
	for _, t := range e.topics {
		unread[t.path()] = true
	}
	latest := time.Now()
	err := e.tail(ctx, since, func(calls sandboxctl.Calls) bool {
		for _, call := range calls.Insiders() {
			if unread[call.Path] {
				delete(unread, call.Path)
				latest = call.Time
			}
		}
		return len(unread) == 0 || time.Since(latest) > 5*time.Second
	})
	return len(e.topics) - len(unread), err
}

// tail passes on the cloud's calls as they come, until it is told enough.
func (l *lab) tail(ctx context.Context, since reading, enough func(sandboxctl.Calls) bool) error {
	return l.await(ctx, 500*time.Millisecond, func() (bool, error) {
		calls, err := l.cloud.Calls(ctx, since.mark)
		since.mark += len(calls)
		return enough(calls), err
	})
}
