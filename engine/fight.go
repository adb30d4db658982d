package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	// fightAfter writes of one value, each within fightWindow of the last, make a
	// fight. The pause before each further one doubles from a second.
	fightAfter   = 5
	fightWindow  = 10 * time.Minute
	longestTruce = 5 * time.Minute
	// longestSeries is how many writes to one field an edit may take before they count.
	longestSeries = 100

	// wholeResource stands for the field in a fight over the resource's existence.
	wholeResource Path = "the resource"
)

// repeat counts the writes in a row of one wanted value.
type repeat struct {
	Value Digest `json:"value"`
	Count int    `json:"count"`
	// Steps are the writes of an edit, which may take one for each item of a list.
	Steps int       `json:"steps,omitempty"`
	Last  time.Time `json:"last"`
}

func (r *repeat) recent() bool { return r != nil && time.Since(r.Last) < fightWindow }

// repeatOf returns the count that a write of the field would add to.
func (p *pass) repeatOf(path Path) repeat {
	value := cmp.Or(p.claim.Fields[path], p.claim.Hash)
	if r := p.record.Repeats[path]; r.recent() && r.Value == value {
		return *r
	}
	return repeat{Value: value}
}

// countRepeats takes in a write that has succeeded.
func (p *pass) countRepeats(w write) {
	written := slices.Collect(maps.Keys(w.before))
	if w.Action == Create {
		written = []Path{wholeResource}
	}
	var repeats map[Path]*repeat
	for path, r := range p.record.Repeats {
		if r.recent() {
			put(&repeats, path, r)
		}
	}
	for _, path := range written {
		r := p.repeatOf(path)
		if r.Last = time.Now(); p.record.Drift == nil && w.Action != Create && r.Steps < longestSeries {
			r.Steps++
		} else {
			r.Count++
		}
		put(&repeats, path, &r)
		if r.Count == fightAfter+1 {
			p.announce(Event{Warning: true, Reason: reasonDriftFight, Message: p.fightMessage([]Path{path})})
		}
	}
	p.record.Repeats = repeats
}

// backsOffFromFight ends the pass if all that the plan would write has just been
// written and undone, again and again.
func (p *pass) backsOffFromFight(plan Plan) bool {
	fought := []Path{wholeResource}
	if plan.Action != Create {
		fought = pathsOf(plan.Changes)
	}
	truce := cmp.Or(min(longestTruce, p.interval()), longestTruce)
	wait := truce
	for _, path := range fought {
		r := p.repeatOf(path)
		if r.Count <= fightAfter {
			return false
		}
		wait = min(wait, time.Until(r.Last.Add(min(time.Second<<min(r.Count-fightAfter-1, 10), truce))))
	}
	if len(fought) == 0 || wait <= 0 {
		return false
	}
	o := reported(UpdateFailed, "%s%s", updateFailedPrefix, p.fightMessage(fought))
	o.after = wait
	p.end(o)
	return true
}

func (p *pass) fightMessage(fought []Path) string {
	p.e.mu.Lock()
	writer := cmp.Or(p.tracked.lastActor, "another writer")
	p.e.mu.Unlock()
	return fmt.Sprintf("%s keeps changing %s, so repairs are slowed down: stop that writer, or give way with %s", writer, joinPaths(fought), ignoreAnnotation)
}
