package engine

import (
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// task is a unit of work. Equal tasks coalesce, and never run at once.
type task struct {
	kind taskKind
	// key is the object of an objectTask. The others set its Namespace alone.
	key Key
	// group identifies a batch or a sweep.
	group string
}

type taskKind int

const (
	objectTask taskKind = iota
	batchTask
	sweepTask
)

// queue hands tasks to workers in the order of lanes. It keeps some workers for
// drift, since a backlog can leave all the others waiting for Kubernetes at once.
type queue struct {
	delayed workqueue.TypedDelayingInterface[ranked]

	mu       sync.Mutex
	servable sync.Cond
	line     lanes
	running  map[task]bool
	// again holds the running tasks that have been added since they began.
	again map[task]priority
	// due holds the times that delayed keeps to itself.
	due map[ranked]time.Time
	// room is how many more workers may take up something other than drift.
	room   int
	closed bool
}

type ranked struct {
	task
	priority priority
}

func newQueue(room int) *queue {
	q := &queue{
		delayed: workqueue.NewTypedDelayingQueue[ranked](),
		running: map[task]bool{}, again: map[task]priority{}, due: map[ranked]time.Time{},
		room: room,
	}
	q.servable.L = &q.mu
	go q.releaseDelayed()
	return q
}

// add queues the task at the most urgent priority asked for since it last ran.
// If it is running, it runs again afterwards.
func (q *queue) add(t task, p priority) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.push(t, p)
}

// push is add for a caller that holds q.mu.
func (q *queue) push(t task, p priority) {
	if !q.running[t] {
		q.line.push(t, p)
		q.servable.Signal()
	} else if earlier, asked := q.again[t]; !asked || p < earlier {
		q.again[t] = p
	}
}

// addAfter keeps only the earliest time for a task and priority, so each run
// asks again for the later one that it needs.
func (q *queue) addAfter(t task, p priority, delay time.Duration) {
	if delay <= 0 {
		q.add(t, p)
		return
	}
	timer, at := ranked{t, p}, time.Now().Add(delay)
	q.mu.Lock()
	if earlier, set := q.due[timer]; !set || at.Before(earlier) {
		q.due[timer] = at
	}
	q.mu.Unlock()
	q.delayed.AddAfter(timer, delay)
}

// nextDue returns when the first of the task's timers ends, or zero if it has none.
func (q *queue) nextDue(t task) (first time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for p := range priorities {
		if at, set := q.due[ranked{t, p}]; set && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}

func (q *queue) releaseDelayed() {
	for {
		timer, closed := q.delayed.Get()
		if closed {
			return
		}
		q.mu.Lock()
		delete(q.due, timer)
		q.push(timer.task, timer.priority)
		q.mu.Unlock()
		q.delayed.Done(timer)
	}
}

// next blocks for a task. The task is held until done, and the worker until free:
// a task that joins a batch outlasts its worker.
func (q *queue) next() (t task, p priority, open bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed && !q.line.has(priorityDrift) && (q.room == 0 || q.line.len() == 0) {
		q.servable.Wait()
	}
	switch {
	case q.closed:
		return task{}, 0, false
	case q.room == 0:
		t, p = q.line.take(priorityDrift), priorityDrift
	default:
		t, p = q.line.pop()
	}
	if p != priorityDrift {
		q.room--
	}
	q.running[t] = true
	return t, p, true
}

// cover lets a running task that has yet to look at anything answer the adds
// since next. It returns the most urgent of p and their priorities.
func (q *queue) cover(t task, p priority) priority {
	q.mu.Lock()
	defer q.mu.Unlock()
	if since, asked := q.again[t]; asked {
		delete(q.again, t)
		return min(p, since)
	}
	return p
}

// free takes back a worker that next gave work of this priority.
func (q *queue) free(p priority) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p != priorityDrift {
		q.room++
		q.servable.Signal()
	}
}

func (q *queue) done(t task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.running, t)
	if p, asked := q.again[t]; asked {
		delete(q.again, t)
		q.line.push(t, p)
		q.servable.Signal()
	}
}

// idle reports that no task is waiting or running. Delayed ones do not count.
func (q *queue) idle() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.running)+q.line.len() == 0
}

// holds reports whether the task is waiting for a worker, and whether it has one.
func (q *queue) holds(t task) (waiting, running bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	_, inLine := q.line.places[t]
	_, again := q.again[t]
	return inLine || again, q.running[t]
}

// runsIn reports whether a task of one of the namespace's objects is running.
func (q *queue) runsIn(namespace string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for t := range q.running {
		if t.kind == objectTask && t.key.Namespace == namespace {
			return true
		}
	}
	return false
}

// depths counts the waiting tasks of each priority.
func (q *queue) depths() (depths [priorities]int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, at := range q.line.places {
		depths[at.priority]++
	}
	for _, p := range q.again {
		depths[p]++
	}
	return depths
}

func (q *queue) close() {
	q.delayed.ShutDown()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.servable.Broadcast()
}
