package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/api/googleapi"

	"github.com/holdfast-gcp/holdfast/engine"
)

const maxMessageRunes = 1000

// apiError is Google's refusal of a call, or the failure of an operation.
type apiError struct {
	cause *googleapi.Error
	// reasons holds the canonical status and every reason given, folded.
	reasons []string
	// foreign is set for an answer that is not Google's JSON error, as from a
	// proxy or for an unknown path. It says nothing about the resource.
	foreign bool
}

func (e *apiError) Unwrap() error { return e.cause }

func (e *apiError) Error() string {
	code := strings.TrimSpace(fmt.Sprintf("%d %s", e.cause.Code, http.StatusText(e.cause.Code)))
	switch {
	case e.foreign:
		return code + ": the answer is not an error of a Google API"
	case e.cause.Message == "":
		return code
	}
	return fmt.Sprintf("%s: %.*s", code, maxMessageRunes, oneLine(e.cause.Message))
}

func (e *apiError) has(reasons ...string) bool {
	return slices.ContainsFunc(reasons, func(reason string) bool {
		return slices.Contains(e.reasons, foldReason(reason))
	})
}

// says reports whether the message holds any of the lower-case phrases.
func (e *apiError) says(phrases ...string) bool {
	message := strings.ToLower(e.cause.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// foldReason makes a call's "resourceNotReady" equal an operation's "RESOURCE_NOT_READY".
func foldReason(reason string) string { return strings.ToLower(strings.ReplaceAll(reason, "_", "")) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// responseError describes an answer whose status is not a success.
func responseError(response *http.Response, body []byte) *apiError {
	cause, _ := errors.AsType[*googleapi.Error](googleapi.CheckResponseWithBody(response, body))
	cause.Code = response.StatusCode
	return parseError(cause)
}

// parseError reads from the body what googleapi leaves out.
func parseError(cause *googleapi.Error) *apiError {
	var reply struct {
		Error *struct{ Status string }
	}
	if json.Unmarshal([]byte(cause.Body), &reply) != nil || reply.Error == nil {
		return &apiError{cause: cause, foreign: true}
	}
	return newAPIError(cause, reply.Error.Status)
}

func newAPIError(cause *googleapi.Error, status string) *apiError {
	e := &apiError{cause: cause}
	note := func(reason string) {
		if reason != "" {
			e.reasons = append(e.reasons, foldReason(reason))
		}
	}
	note(status)
	for _, item := range cause.Errors {
		note(item.Reason)
		cause.Message = cmp.Or(cause.Message, item.Message)
	}
	for _, detail := range cause.Details {
		note(text(object(detail), "reason"))
	}
	return e
}

// Classify turns an error of a library that used Client.HTTP into an *engine.Error.
func Classify(err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*engine.Error](err); ok {
		return known
	}
	if cause, ok := errors.AsType[*googleapi.Error](err); ok {
		err = parseError(cause)
	}
	return classified(err, engine.Quota{})
}

// classified gives err a class, unless it has one, and the quota.
func classified(err error, quota engine.Quota) error {
	if known, ok := errors.AsType[*engine.Error](err); ok {
		return &engine.Error{Class: known.Class, Quota: quota, Err: known.Err}
	}
	class := engine.Transient
	if refusal, ok := errors.AsType[*apiError](err); ok {
		class = refusal.class(quota.API)
	}
	return &engine.Error{Class: class, Quota: quota, Err: err}
}

// StatusCode returns the HTTP status of a refused call or a failed operation, or
// else 0. A refused token has none: it says nothing about the resource.
func StatusCode(err error) int {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		return refusal.cause.Code
	}
	return 0
}

// HasReason reports whether Google gave the reason or the canonical status.
// Case and underscores do not count: "notFound" matches "NOT_FOUND".
func HasReason(err error, reason string) bool {
	refusal, ok := errors.AsType[*apiError](err)
	return ok && refusal.has(reason)
}

// text and object read decoded JSON, and give the zero value for anything else.
func text(from engine.JSON, key string) string {
	value, _ := from[key].(string)
	return value
}

func object(value any) engine.JSON {
	fields, _ := value.(engine.JSON)
	return fields
}
