package sim

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Error is a refusal. Each API shows it in its own shape.
type Error struct {
	Code int
	// Status is the gRPC code's name, which proto APIs show.
	Status string
	// Reason is what the older APIs show. In upper case it is an ErrorInfo's.
	Reason  string
	Message string
}

func (e *Error) Error() string { return e.Message }

// Because replaces the reason.
func (e *Error) Because(reason string) *Error {
	e.Reason = reason
	return e
}

var usualErrors = map[int]Error{
	http.StatusBadRequest:          {Status: "INVALID_ARGUMENT", Reason: "invalid"},
	http.StatusUnauthorized:        {Status: "UNAUTHENTICATED", Reason: "authError"},
	http.StatusForbidden:           {Status: "PERMISSION_DENIED", Reason: "forbidden"},
	http.StatusNotFound:            {Status: "NOT_FOUND", Reason: "notFound"},
	http.StatusConflict:            {Status: "ABORTED", Reason: "conflict"},
	http.StatusPreconditionFailed:  {Status: "FAILED_PRECONDITION", Reason: "conditionNotMet"},
	http.StatusTooManyRequests:     {Status: "RESOURCE_EXHAUSTED", Reason: "rateLimitExceeded"},
	http.StatusInternalServerError: {Status: "INTERNAL", Reason: "internalError"},
	http.StatusNotImplemented:      {Status: "UNIMPLEMENTED", Reason: "notImplemented"},
	http.StatusBadGateway:          {Status: "UNAVAILABLE", Reason: "backendError"},
	http.StatusServiceUnavailable:  {Status: "UNAVAILABLE", Reason: "backendError"},
	http.StatusGatewayTimeout:      {Status: "DEADLINE_EXCEEDED", Reason: "backendError"},
}

var grpcCodes = map[string]int{
	"INVALID_ARGUMENT": 3, "DEADLINE_EXCEEDED": 4, "NOT_FOUND": 5, "ALREADY_EXISTS": 6, "PERMISSION_DENIED": 7,
	"RESOURCE_EXHAUSTED": 8, "FAILED_PRECONDITION": 9, "ABORTED": 10, "UNIMPLEMENTED": 12, "INTERNAL": 13,
	"UNAVAILABLE": 14, "UNAUTHENTICATED": 16,
}

// Errorf returns an error with the status and reason that are usual for an HTTP code.
func Errorf(code int, format string, args ...any) *Error {
	e := usualErrors[code]
	e.Code, e.Status, e.Message = code, cmp.Or(e.Status, "UNKNOWN"), fmt.Sprintf(format, args...)
	return &e
}

// Invalid is a 400 for a bad request.
func Invalid(format string, args ...any) *Error {
	return Errorf(http.StatusBadRequest, format, args...)
}

// NotFound is a 404.
func NotFound(format string, args ...any) *Error { return Errorf(http.StatusNotFound, format, args...) }

// Denied is a plain 403.
func Denied(format string, args ...any) *Error { return Errorf(http.StatusForbidden, format, args...) }

// Exists is a 409 for a duplicate.
func Exists(format string, args ...any) *Error {
	return &Error{http.StatusConflict, "ALREADY_EXISTS", "alreadyExists", fmt.Sprintf(format, args...)}
}

// Precondition is a 400 for a request that the resource's state forbids.
func Precondition(format string, args ...any) *Error {
	return &Error{http.StatusBadRequest, "FAILED_PRECONDITION", "failedPrecondition", fmt.Sprintf(format, args...)}
}

// Stale is this API's error for an etag or fingerprint that is out of date.
func (c *Call) Stale(what string) *Error {
	code := http.StatusPreconditionFailed
	if dialectOf(c.Service) == protoDialect {
		code = http.StatusConflict
	}
	return Errorf(code, "The %s does not match the current one: the resource has changed. Read it again and retry.", what)
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(http.StatusInternalServerError, "%v", err)
}

// body is the answer that carries e.
func (e *Error) body(service string) Object {
	if e.Status == oauthStatus {
		return Object{"error": e.Reason, "error_description": e.Message}
	}
	body := Object{"code": e.Code, "message": e.Message}
	isErrorInfo := e.Reason != "" && e.Reason == strings.ToUpper(e.Reason)
	if isErrorInfo {
		body["details"] = []Object{{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": e.Reason, "domain": "googleapis.com"}}
	}
	if isErrorInfo || dialectOf(service) == protoDialect {
		body["status"] = e.Status
	} else {
		body["errors"] = []Object{{"domain": "global", "reason": e.Reason, "message": e.Message}}
	}
	return Object{"error": body}
}

// rpcStatus is e as a google.rpc.Status.
func (e *Error) rpcStatus() Object {
	return Object{"code": cmp.Or(grpcCodes[e.Status], 2), "message": e.Message}
}
