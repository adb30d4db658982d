package engine

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Class is what an error means for the next attempt.
type Class int

const (
	// Transient is any failure not known to be otherwise. A write may have happened.
	Transient Class = iota
	// Invalid will not pass until the manifest or the cloud changes.
	Invalid
	// Denied is a lack of permission. It never means that a resource is gone.
	Denied
	// NotFound is a missing resource or parent.
	NotFound
	// Stale lost a race: an old etag, or a create of what exists. Read again.
	Stale
	// Busy is a wait, not a failure: other work on the resource comes first.
	Busy
	// Premature names something that may be too new to be visible.
	Premature
	// InUse is a delete that must wait for the resource's users to go.
	InUse
	// Throttled is a rate limit, and shrinks the budget of Error.Quota.
	Throttled
	// Leased is a write that another controller's lease forbids.
	Leased
)

// Error is a classified failure.
type Error struct {
	Class Class
	// Quota is the one that the call was charged to.
	Quota Quota
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an *Error with a message formatted as by fmt.Errorf.
func Errorf(class Class, format string, args ...any) error {
	return &Error{Class: class, Err: fmt.Errorf(format, args...)}
}

// ClassOf returns the class of the *Error in err's chain, or Transient.
func ClassOf(err error) Class {
	if classified, ok := errors.AsType[*Error](err); ok {
		return classified.Class
	}
	return Transient
}

// dependencyError is a referent that cannot be used yet. A change to it wakes
// the object, so there is nothing to retry.
type dependencyError struct {
	reason  Reason
	message string
}

func (e *dependencyError) Error() string { return e.message }

// contained turns an adapter's panic into an error, so that the object that
// caused it fails alone.
func contained[T any](e *Engine, call func() (T, error)) (result T, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			e.log.Error("adapter panicked", "panic", fault, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error, please report it: %v", fault)
		}
	}()
	return call()
}
