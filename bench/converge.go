package main

import (
	"context"
	"time"
)

const defaultInterval = 600 * time.Second

// convergence holds the measures of one size of convergence.
type convergence struct{ rate, share, cpu, apiServerCPU, simulatorCPU, writes, events, calls, memory *measure }

func (b *bench) convergeSmall(ctx context.Context) error {
	for _, s := range []subject{b.ceiling(), b.controller(), b.baseline(lifted), b.baseline(throttled)} {
		count := b.Small
		if s.role == throttled {
			count = b.Throttled
		}
		err := b.inLab(ctx, "small-"+string(s.role), func(ctx context.Context, l *lab) error {
			return b.converge(ctx, l, s, topicsIn(projects, count, "topic"), defaultInterval, small)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) ceilingLarge(ctx context.Context) error {
	return b.inLab(ctx, "ceiling", func(ctx context.Context, l *lab) error {
		return b.converge(ctx, l, b.ceiling(), topicsIn(projects, b.Large, "topic"), b.Interval, large)
	})
}

// converge starts a subject over objects that are waiting for it. The rate runs from
// its first write to the last Ready; the costs, from its start until all is quiet.
func (b *bench) converge(ctx context.Context, l *lab, s subject, topics []topic, interval time.Duration, m convergence) error {
	if err := l.createTopics(ctx, topics, interval); err != nil {
		return err
	}
	before, err := l.settle(ctx)
	if err != nil {
		return err
	}
	seen, err := l.follow(ctx, "PubSubTopic")
	if err != nil {
		return err
	}
	defer seen.stop()
	if err := l.start(s); err != nil {
		return err
	}
	last, err := l.awaitReady(ctx, seen, len(topics))
	if err != nil {
		return err
	}
	// Read before it settles, so that a Ready which runs ahead of the cloud voids the run.
	if s.role != ceiling {
		if err := l.verify(ctx, topics); err != nil {
			return err
		}
	}
	after, err := l.settle(ctx)
	if err != nil {
		return err
	}
	calls, err := l.calls(ctx, before)
	if err != nil {
		return err
	}

	objects := float64(len(topics))
	rate := objects / last.Sub(seen.firstWrite).Seconds()
	b.results.add(m.rate, s.role, rate)
	b.results.add(m.cpu, s.role, milliseconds(after.cpu)/objects)
	b.results.add(m.apiServerCPU, s.role, milliseconds(after.apiServerCPU-before.apiServerCPU)/objects)
	b.results.add(m.writes, s.role, (after.objectWrites-before.objectWrites)/objects)
	if s.role == ceiling {
		return nil
	}
	if most, known := b.results.last(m.rate, ceiling); known {
		b.results.add(m.share, s.role, 100*rate/most)
	}
	b.results.add(m.simulatorCPU, s.role, milliseconds(after.simulator.cpu-before.simulator.cpu)/objects)
	b.results.add(m.events, s.role, (after.events-before.events)/objects)
	b.results.add(m.calls, s.role, float64(len(calls))/objects)
	if s.role != throttled {
		b.results.add(m.memory, s.role, after.peakMiB)
	}
	return nil
}
