package main

import (
	"context"
	"errors"
	"time"

	"github.com/googleapis/gax-go/v2"
)

// idleness holds the measures of an interval in which nothing happens.
type idleness struct{ calls, writes, cpu, memory *measure }

// idleUnscaled leaves a large estate alone for a whole default interval. Scaling
// that down is fair to a comparison of calls, and multiplies a share of a core.
func (b *bench) idleUnscaled(ctx context.Context) error {
	return b.inLab(ctx, "idle", func(ctx context.Context, l *lab) error {
		topics := topicsIn(projects, b.Large, "topic")
		if err := l.createTopics(ctx, topics, defaultInterval); err != nil {
			return err
		}
		seen, err := l.follow(ctx, "PubSubTopic")
		if err != nil {
			return err
		}
		defer seen.stop()
		if err := l.start(b.controller()); err != nil {
			return err
		}
		if _, err := l.awaitReady(ctx, seen, len(topics)); err != nil {
			return err
		}
		if _, err := l.settle(ctx); err != nil {
			return err
		}
		return errors.Join(b.idleFor(ctx, l, defaultInterval, measured, idleAtDefault), l.verify(ctx, topics))
	})
}

func (e *estate) idle(ctx context.Context, as role) error {
	if as == lifted {
		// Its checks come from half an interval after its start.
		if err := gax.Sleep(ctx, time.Until(e.running.started.Add(e.Interval*3/4))); err != nil {
			return err
		}
	}
	return errors.Join(e.idleFor(ctx, e.lab, e.Interval, as, idleScaled), e.verify(ctx, e.topics))
}

// idleFor counts what one interval costs.
func (b *bench) idleFor(ctx context.Context, l *lab, interval time.Duration, as role, m idleness) error {
	before, err := l.read(ctx)
	if err != nil {
		return err
	}
	if err := gax.Sleep(ctx, interval); err != nil {
		return err
	}
	after, err := l.read(ctx)
	if err != nil {
		return err
	}
	calls, err := l.calls(ctx, before)
	window := after.at.Sub(before.at).Seconds()
	b.results.add(m.calls, as, float64(len(calls))*interval.Seconds()/window)
	b.results.add(m.writes, as, after.objectWrites+after.events-before.objectWrites-before.events)
	b.results.add(m.cpu, as, 100*(after.cpu-before.cpu).Seconds()/window)
	b.results.add(m.memory, as, after.peakMiB)
	return err
}
