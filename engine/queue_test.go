package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"
)

func in(namespace, name string) task { return task{key: Key{Namespace: namespace, Name: name}} }

func waiting(q *queue) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.line.len()
}

func drain(q *queue) (names []string) {
	for waiting(q) > 0 {
		t, p, _ := q.next()
		names = append(names, t.key.Name)
		q.done(t)
		q.free(p)
	}
	return names
}

func withQueue(t *testing.T, test func(*testing.T, *queue)) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(2)
		defer q.close()
		test(t, q)
	})
}

func TestUrgentWorkGoesFirstAndNamespacesTakeTurns(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		q.add(in("a", "sweep"), prioritySweep)
		q.add(in("a", "a1"), priorityEdit)
		q.add(in("a", "a2"), priorityEdit)
		q.add(in("a", "promoted"), prioritySweep)
		q.add(in("b", "b1"), priorityEdit)
		q.add(in("a", "promoted"), priorityDrift)
		q.add(in("a", "promoted"), priorityRetry)
		assert.Equal(t, []string{"promoted", "a1", "b1", "a2", "sweep"}, drain(q))
		assert.True(t, q.idle())
	})
}

func TestATaskAddedWhileItRunsRunsAgainAtThatPriority(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		q.add(in("a", "running"), prioritySweep)
		running, _, _ := q.next()
		q.add(in("a", "edit"), priorityEdit)
		q.add(running, priorityDrift)
		q.add(running, prioritySweep)
		assert.Equal(t, 1, waiting(q), "it must not have two workers")
		q.done(running)
		assert.Equal(t, []string{"running", "edit"}, drain(q))
	})
}

func TestARunCoversOnlyWhatWasAskedBeforeItLooks(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		q.add(in("a", "woken"), priorityEdit)
		running, p, _ := q.next()
		q.add(running, priorityDrift)
		assert.Equal(t, priorityDrift, q.cover(running, p))
		q.done(running)
		q.free(p)
		assert.Zero(t, waiting(q))

		q.add(running, priorityEdit)
		_, p, _ = q.next()
		assert.Equal(t, priorityEdit, q.cover(running, p))
		q.add(running, prioritySweep)
		q.done(running)
		q.free(p)
		assert.Equal(t, []string{"woken"}, drain(q))
	})
}

func TestADelayedTaskKeepsItsPriority(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		q.add(in("a", "edit"), priorityEdit)
		q.addAfter(in("a", "late"), priorityDrift, time.Minute)
		time.Sleep(time.Minute - time.Millisecond)
		synctest.Wait()
		assert.Equal(t, 1, waiting(q))
		time.Sleep(time.Millisecond)
		synctest.Wait()
		assert.Equal(t, []string{"late", "edit"}, drain(q))
	})
}

func TestSomeWorkersAreKeptForDrift(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		for _, name := range []string{"first", "second", "third", "hinted"} {
			q.add(in("a", name), priorityEdit)
		}
		begun := make(chan string, 4)
		for range 4 {
			go func() {
				if t, _, open := q.next(); open {
					begun <- t.key.Name
				}
			}()
		}
		newlyBegun := func() (names []string) {
			for synctest.Wait(); len(begun) > 0; {
				names = append(names, <-begun)
			}
			return names
		}
		assert.ElementsMatch(t, []string{"first", "second"}, newlyBegun())
		q.add(in("a", "hinted"), priorityDrift)
		assert.Equal(t, []string{"hinted"}, newlyBegun())
		q.free(priorityDrift)
		assert.Empty(t, newlyBegun())
		q.free(priorityEdit)
		assert.Equal(t, []string{"third"}, newlyBegun())
	})
}

func TestNoPriorityStarves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var line lanes
	lastServed := map[priority]int{}
	for turn := range 5000 {
		for p := range priorities {
			line.push(in(fmt.Sprint(random.IntN(3)), fmt.Sprint(p, "-", turn)), p)
		}
		_, served := line.pop()
		lastServed[served] = turn
		for p := range priorities {
			require.LessOrEqual(t, turn-lastServed[p], patience+int(priorities), "priority %d at turn %d", p, turn)
		}
	}
}

// spender runs tasks that each make one call, parking them as the engine does.
type spender struct {
	*budgets
	ctx   context.Context
	spent chan task
}

func newSpender(t *testing.T, perSecond rate.Limit) *spender {
	s := &spender{ctx: t.Context(), spent: make(chan task, 1000)}
	s.budgets = &budgets{nominal: func(Quota) rate.Limit { return perSecond }, resume: func(t task, p priority) { s.try(t, p, Quota{}) }}
	return s
}

func (s *spender) try(t task, p priority, quota Quota) {
	w := s.open(t)
	if Spend(w.attach(s.ctx), quota) != nil {
		s.park(s.ctx, w, quota, p, t)
		return
	}
	s.spent <- t
}

func (s *spender) during(d time.Duration) (names []string) {
	time.Sleep(d)
	synctest.Wait()
	for len(s.spent) > 0 {
		names = append(names, (<-s.spent).key.Name)
	}
	return names
}

func TestASpentBudgetServesUrgentWorkFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSpender(t, 10)
		for i := range 200 {
			s.try(in("busy", fmt.Sprint(i)), priorityEdit, Quota{})
		}
		assert.Len(t, s.during(0), 10*burstSeconds)
		assert.Len(t, s.during(2*time.Second), 20)

		s.try(in("quiet", "turn"), priorityEdit, Quota{})
		s.try(in("busy", "drift"), priorityDrift, Quota{})
		next := s.during(300 * time.Millisecond)
		assert.Equal(t, "drift", next[0])
		assert.True(t, slices.Contains(next, "turn"), next)

		s.try(in("busy", "other API"), prioritySweep, Quota{API: "other"})
		assert.Equal(t, []string{"other API"}, s.during(0))
	})
}

func TestAQuotaErrorShrinksThatBudgetForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSpender(t, 10)
		s.shrink(Quota{})
		s.shrink(Quota{}) // calls in flight fail together
		for i := range 900 {
			s.try(in("a", fmt.Sprint(i)), priorityEdit, Quota{})
		}
		assert.InDelta(t, 50, len(s.during(10*time.Second)), 1)
		s.mu.Lock()
		assert.Equal(t, rate.Limit(10), s.get(Quota{Write: true}).Limit())
		s.mu.Unlock()

		s.during(recoveryTime)
		assert.InDelta(t, 100, len(s.during(10*time.Second)), 1)
	})
}

func BenchmarkQueue(b *testing.B) {
	q := newQueue(2)
	defer q.close()
	tasks := make([]task, 10_000)
	for i := range tasks {
		tasks[i] = in(fmt.Sprint(i%100), fmt.Sprint(i))
		q.add(tasks[i], priorityEdit)
	}
	b.ReportAllocs()
	for b.Loop() {
		t, p, _ := q.next()
		q.done(t)
		q.free(p)
		q.add(t, p)
	}
}
