package engine

import (
	"fmt"
	"sync"
	"testing"
)

// BenchmarkQueueBurst fills the queue with 10,000 edits, raises a tenth of them
// to repairs, and has workers empty it.
func BenchmarkQueueBurst(b *testing.B) {
	for _, c := range []struct{ namespaces, workers int }{{1, 1}, {500, 1}, {500, defaultWorkers}} {
		b.Run(fmt.Sprintf("namespaces=%d/workers=%d", c.namespaces, c.workers), func(b *testing.B) {
			tasks := make([]task, 10_000)
			for i := range tasks {
				tasks[i] = in(fmt.Sprint(i%c.namespaces), fmt.Sprint(i))
			}
			b.ReportAllocs()
			for b.Loop() {
				q := newQueue(c.workers)
				for _, t := range tasks {
					q.add(t, priorityEdit)
				}
				for _, t := range tasks[len(tasks)*9/10:] {
					q.add(t, priorityDrift)
				}
				var workers, served sync.WaitGroup
				served.Add(len(tasks))
				for range c.workers {
					workers.Go(func() {
						for t, p, open := q.next(); open; t, p, open = q.next() {
							q.done(t)
							q.free(p)
							served.Done()
						}
					})
				}
				served.Wait()
				q.close()
				workers.Wait()
				if !q.idle() {
					b.Fatal("tasks are left")
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(tasks)), "ns/task")
		})
	}
}
