package gcp

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"google.golang.org/api/googleapi"

	"github.com/holdfast-gcp/holdfast/engine"
)

// Status is the state of an operation.
type Status struct {
	// Operation is set while it runs. The handle is all that Poll needs.
	Operation engine.Operation
	// Failure is the *engine.Error of an operation that ended badly.
	Failure error
	// Response is the result of a finished google.longrunning operation, if it has one.
	Response engine.JSON
	// Target is the link or name of the resource worked on, if the API tells.
	Target string
}

// Progress reads an answer that is known to be an operation, in any API's style.
// The prefix is the start of the API's paths, as in "v1" or "compute/v1". The
// requestPath is that of the call answered; only Cloud DNS needs it.
func Progress(host, prefix, project, requestPath string, answer engine.JSON) Status {
	quota := engine.Quota{API: serviceOf(host), Write: true}
	if chargesResource(quota.API) {
		quota.Project = project
	}
	status, done := outcome(answer, quota)
	if done {
		return status
	}
	name := operationName(quota.API, project, requestPath, answer)
	if name == "" {
		status.Failure = classified(engine.Errorf(engine.Transient, "%s answered with an operation that has no name to poll", host), quota)
		return status
	}
	// The project rides along for the polls' quota.
	handle := url.URL{Scheme: "https", Host: host, Path: "/" + prefix + "/" + name, Fragment: project}
	status.Operation = engine.Operation(handle.String())
	return status
}

// Poll looks once at an operation. An error is the poll's own: one of class
// NotFound means that Google has forgotten the operation, not the resource.
func (c *Client) Poll(ctx context.Context, operation engine.Operation) (Status, error) {
	handle, err := url.Parse(string(operation))
	if err != nil || handle.Host == "" {
		return Status{}, engine.Errorf(engine.Invalid, "%q is not the handle of an operation", operation)
	}
	request := Request{
		Method:  http.MethodGet,
		Host:    handle.Host,
		Path:    strings.TrimPrefix(handle.EscapedPath(), "/"),
		Project: handle.Fragment,
	}
	answer, err := c.Do(ctx, request)
	if err != nil {
		return Status{}, err
	}
	quota := c.quota(ctx, request)
	quota.Write = true // a failure is the write's
	status, done := outcome(answer, quota)
	if !done {
		status.Operation = operation
	}
	return status, nil
}

func outcome(answer engine.JSON, quota engine.Quota) (status Status, done bool) {
	status.Target = cmp.Or(text(answer, "targetLink"), text(object(answer["metadata"]), "target"))
	if answer["done"] != true && !strings.EqualFold(text(answer, "status"), "done") {
		return status, false
	}
	if failure := operationError(answer); failure != nil {
		status.Failure = classified(failure, quota)
		return status, true
	}
	status.Response = object(answer["response"])
	status.Target = cmp.Or(status.Target, text(status.Response, "name"))
	return status, true
}

var (
	computeOperation = regexp.MustCompile(`/((?:projects/[^/]+/(?:global|regions/[^/]+|zones/[^/]+)|locations/global)/operations/[^/?]+)$`)
	managedZone      = regexp.MustCompile(`projects/[^/]+/managedZones/[^/]+`)
)

// operationName returns the path to poll, less the API's prefix, or "".
func operationName(service, project, requestPath string, answer engine.JSON) string {
	name := text(answer, "name")
	switch service {
	case "compute":
		if match := computeOperation.FindStringSubmatch(text(answer, "selfLink")); match != nil {
			return match[1]
		}
		switch zone, region := text(answer, "zone"), text(answer, "region"); {
		case project == "":
			return join("locations/global/operations", name)
		case zone != "":
			return join("projects", project, "zones", path.Base(zone), "operations", name)
		case region != "":
			return join("projects", project, "regions", path.Base(region), "operations", name)
		}
		return join("projects", project, "global/operations", name)
	case "sqladmin":
		return join("projects", cmp.Or(project, text(answer, "targetProject")), "operations", name)
	case "container":
		return join("projects", project, "locations", cmp.Or(text(answer, "location"), text(answer, "zone")), "operations", name)
	case "dns":
		requestPath, _ = url.PathUnescape(requestPath) // it was sent, so it is well formed
		collection := "operations"
		if text(answer, "kind") == "dns#change" || strings.HasSuffix(requestPath, "/changes") {
			collection = "changes"
		}
		return join(managedZone.FindString(requestPath), collection, text(answer, "id"))
	}
	return name
}

// join makes a path, or "" if a part is missing.
func join(parts ...string) string {
	for _, part := range parts {
		if part == "" {
			return ""
		}
	}
	return strings.Join(parts, "/")
}

const statusCancelled = 499

// rpcCodes gives each google.rpc.Code its name and its HTTP status.
var rpcCodes = map[int64]struct {
	name   string
	status int
}{
	1:  {"CANCELLED", statusCancelled},
	2:  {"UNKNOWN", http.StatusInternalServerError},
	3:  {"INVALID_ARGUMENT", http.StatusBadRequest},
	4:  {"DEADLINE_EXCEEDED", http.StatusGatewayTimeout},
	5:  {"NOT_FOUND", http.StatusNotFound},
	6:  {"ALREADY_EXISTS", http.StatusConflict},
	7:  {"PERMISSION_DENIED", http.StatusForbidden},
	8:  {"RESOURCE_EXHAUSTED", http.StatusTooManyRequests},
	9:  {"FAILED_PRECONDITION", http.StatusBadRequest},
	10: {"ABORTED", http.StatusConflict},
	11: {"OUT_OF_RANGE", http.StatusBadRequest},
	12: {"UNIMPLEMENTED", http.StatusNotImplemented},
	13: {"INTERNAL", http.StatusInternalServerError},
	14: {"UNAVAILABLE", http.StatusServiceUnavailable},
	15: {"DATA_LOSS", http.StatusInternalServerError},
	16: {"UNAUTHENTICATED", http.StatusUnauthorized},
}

// operationError puts the failure of a finished operation in the form of a
// refused call, so that both are classified alike. It returns nil for a success.
func operationError(answer engine.JSON) *apiError {
	failure := object(answer["error"])
	// GKE may give a message and nothing else.
	cause := &googleapi.Error{Message: cmp.Or(text(failure, "message"), text(answer, "statusMessage"))}
	cause.Details, _ = failure["details"].([]any)

	var messages []string
	items, _ := failure["errors"].([]any)
	for _, item := range items {
		reason, message := text(object(item), "code"), text(object(item), "message")
		cause.Errors = append(cause.Errors, googleapi.ErrorItem{Reason: reason, Message: message})
		messages = append(messages, cmp.Or(message, reason))
	}
	cause.Message = cmp.Or(cause.Message, strings.Join(messages, "; "), text(answer, "httpErrorMessage"))

	code, _ := failure["code"].(int64)
	httpStatus, _ := answer["httpErrorStatusCode"].(int64)
	if code == 0 && httpStatus == 0 && len(items) == 0 && text(failure, "message") == "" && text(answer, "statusMessage") == "" {
		return nil
	}
	// Cloud SQL gives no status. Trying again is the safe guess.
	cause.Code = cmp.Or(int(httpStatus), rpcCodes[code].status, http.StatusInternalServerError)
	return newAPIError(cause, rpcCodes[code].name)
}
