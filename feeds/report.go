package feeds

import (
	"fmt"
	"slices"
)

// Report is what Setup did, or what Check found.
type Report struct {
	// Subscription is the full name to give to a Receiver.
	Subscription string `json:"subscription"`
	Steps        []Step `json:"steps"`
}

// OK reports whether every part is now as it should be.
func (r Report) OK() bool {
	return !slices.ContainsFunc(r.Steps, func(step Step) bool { return !step.State.ok() })
}

// Step is the state of one part of the wiring.
type Step struct {
	Part     Part   `json:"part"`
	Resource string `json:"resource"`
	State    State  `json:"state"`
	// Problem is what is wrong, or was before it was corrected.
	Problem string `json:"problem,omitempty"`
	// Remedy is the command or the permission that mends a problem that remains.
	Remedy string `json:"remedy,omitempty"`
}

// String gives the step as one line.
func (s Step) String() string {
	line := fmt.Sprintf("%-9s %s %s", s.State, s.Part, s.Resource)
	if s.Problem != "" {
		line += ": " + s.Problem
	}
	if s.Remedy != "" {
		line += "; " + s.Remedy
	}
	return line
}

// Part is a piece of the wiring.
type Part string

// The parts, in the order in which they are made.
const (
	Topic           Part = "topic"
	Subscription    Part = "subscription"
	SubscriberGrant Part = "subscriber's grant"
	FeedGrant       Part = "feeds' grant"
	ResourceFeed    Part = "resource feed"
	PolicyFeed      Part = "policy feed"
	Sink            Part = "log sink"
	SinkGrant       Part = "sink's grant"
)

// State is how a part was found or left.
type State string

// The states of a part.
const (
	InOrder   State = "ok"
	Created   State = "created"
	Corrected State = "corrected"
	Missing   State = "missing"
	Wrong     State = "wrong"
	// Failed is a part that could not be read or written.
	Failed State = "failed"
	// Skipped is a part that depends on one that failed.
	Skipped State = "skipped"
)

func (s State) ok() bool { return s == InOrder || s == Created || s == Corrected }
