package engine

import "container/list"

// priority orders waiting work; the lowest value goes first.
type priority int

const (
	priorityDrift  priority = iota // an outside change, or a sweep that is overdue
	priorityResume                 // work under way whose wait has ended
	priorityEdit
	priorityRetry
	prioritySweep
	priorities
)

// patience is how often a priority is passed over before it gets a turn.
const patience = 8

// lanes is a waiting line that serves by priority, gives namespaces turns
// within each, and starves nobody. It is not safe for concurrent use.
type lanes struct {
	levels [priorities]level
	places map[task]place
}

type level struct {
	turns      list.List // of *lane, the next to be served first
	byName     map[string]*lane
	passedOver int
}

type lane struct {
	tasks list.List
	turn  *list.Element
}

type place struct {
	priority priority
	element  *list.Element
}

func (l *lanes) len() int { return len(l.places) }

func (l *lanes) has(p priority) bool { return l.levels[p].turns.Len() > 0 }

// push adds the task, or moves it up if it is waiting at a lower priority.
func (l *lanes) push(t task, p priority) {
	if at, waiting := l.places[t]; waiting {
		if at.priority <= p {
			return
		}
		l.remove(t)
	}
	level := &l.levels[p]
	own := level.byName[t.key.Namespace]
	if own == nil {
		own = new(lane)
		own.turn = level.turns.PushBack(own)
		put(&level.byName, t.key.Namespace, own)
	}
	put(&l.places, t, place{p, own.tasks.PushBack(t)})
}

// pop takes the next task. The line must not be empty.
func (l *lanes) pop() (task, priority) {
	chosen := l.nextPriority()
	return l.take(chosen), chosen
}

// take takes the next task of a priority that has one, whoever's turn it is.
func (l *lanes) take(p priority) task {
	level := &l.levels[p]
	level.passedOver = 0
	own := level.turns.Front().Value.(*lane)
	level.turns.MoveToBack(own.turn)
	t := own.tasks.Front().Value.(task)
	l.remove(t)
	return t
}

func (l *lanes) nextPriority() priority {
	chosen := priorities
	for p := range priorities {
		level := &l.levels[p]
		if !l.has(p) {
			continue
		}
		if chosen == priorities || level.passedOver >= patience && l.levels[chosen].passedOver <= patience {
			chosen = p
		}
		level.passedOver++
	}
	return chosen
}

func (l *lanes) remove(t task) {
	at := l.places[t]
	delete(l.places, t)
	level := &l.levels[at.priority]
	own := level.byName[t.key.Namespace]
	own.tasks.Remove(at.element)
	if own.tasks.Len() == 0 {
		level.turns.Remove(own.turn)
		delete(level.byName, t.key.Namespace)
	}
}
