package gcp

import (
	"net/http"
	"regexp"

	"github.com/holdfast-gcp/holdfast/engine"
)

var invisibleAccount = regexp.MustCompile(`(?i)service ?account\b.* (does not exist|not found)`)

// invisibleRole is the same for a custom role, which a grant cannot refer to by object.
var invisibleRole = regexp.MustCompile(`(?i)role \(.+\) does not exist`)

// class is the one place where Google's errors get their meaning. Reasons come
// first, since one status has many; wording counts where Google gives no reason.
func (e *apiError) class(service string) engine.Class {
	code := e.cause.Code
	switch {
	case e.foreign && code != http.StatusTooManyRequests:
		return engine.Transient

	case e.has("rateLimitExceeded", "userRateLimitExceeded", "dailyLimitExceeded"),
		e.has("quotaExceeded") && e.says("per minute", "per second", "per day"):
		return engine.Throttled
	// There is no room for another resource, however slowly we ask.
	case e.has("quotaExceeded", "resourceQuotaExceeded", "limitExceeded"),
		code == http.StatusTooManyRequests && e.says("maximum number of", "insufficient quota", "insufficient regional quota"):
		return engine.Invalid

	case e.has("operationInProgress", "resourceNotReady", "resourceOperationRateExceeded", "clusterAlreadyHasOperation"):
		return engine.Busy
	case e.has("resourceInUseByAnotherResource", "resourceInUse", "containerNotEmpty", "bucketNotEmpty"):
		return engine.InUse
	}

	switch code {
	case http.StatusBadRequest:
		return e.badRequestClass(service)
	case http.StatusUnauthorized, http.StatusForbidden:
		return engine.Denied
	case http.StatusNotFound:
		return engine.NotFound
	case http.StatusConflict:
		return e.conflictClass(service)
	case http.StatusPreconditionFailed:
		// Compute and Storage report a breach of organization policy this way too.
		if e.has("orgPolicyConstraintFailed") || e.says("constraint", "permitted customer", "public access prevention") {
			return engine.Invalid
		}
		return engine.Stale
	case http.StatusTooManyRequests:
		return engine.Throttled
	case http.StatusRequestTimeout, statusCancelled:
		return engine.Transient
	}
	if code/100 == 4 || code == http.StatusNotImplemented {
		return engine.Invalid
	}
	return engine.Transient
}

func (e *apiError) badRequestClass(service string) engine.Class {
	switch {
	case invisibleAccount.MatchString(e.cause.Message), invisibleRole.MatchString(e.cause.Message):
		return engine.Premature
	case e.says("operation in progress", "incompatible operation"),
		// A service that is still being activated gives no more than this.
		service == "serviceusage" && e.says("precondition check failed"):
		return engine.Busy
	case e.has("FAILED_PRECONDITION") && e.says("not empty", "non_empty", "nested resources", "still in use", "still using"):
		return engine.InUse
	}
	return engine.Invalid
}

func (e *apiError) conflictClass(service string) engine.Class {
	switch {
	case service == "storage" && e.says("not empty", "isn't empty"):
		return engine.InUse
	// Bucket names are global: reading again would not find this one.
	case service == "storage" && e.says("not available"):
		return engine.Invalid
	case service == "sqladmin" && e.has("invalidState"):
		return engine.Busy
	}
	return engine.Stale
}
