package sim

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Call is one request, and a handler's way into the cloud.
type Call struct {
	// Service is the host's first name, as in "pubsub".
	Service string
	// Collection is nil if the method belongs to no registered one.
	Collection *Collection
	// Name is the canonical name of the target; for a create or a list, that of
	// the collection, as in "projects/p/topics". A verb may change it, and
	// Body, before it calls a standard handler.
	Name string
	// Project is the id of the project that the call is about, if any.
	Project string
	Query   url.Values
	Header  http.Header
	// Body fits the request's schema. It keeps nulls and output-only fields.
	Body Object
	// Account is the caller's address.
	Account string
	// OperationMetadata replaces the metadata of a google.longrunning operation.
	OperationMetadata Object

	cloud    *Cloud
	route    *route
	outsider bool
	beta     bool
	// operationFault is the error that the call's operation is to end with.
	operationFault *Error
}

// Verb is the last name of the method, as in "patch".
func (c *Call) Verb() string { return c.route.verb }

// Target returns the resource that the call names.
func (c *Call) Target() (*Resource, error) {
	if r := c.Find(c.Service, c.Name); r != nil {
		return r, nil
	}
	return nil, c.missing(c.Name)
}

func (c *Call) missing(name string) error {
	if col := collectionOf(c.Service, name); col != nil && col.Missing != nil {
		return col.Missing(c, name)
	}
	return notFound(c.Service, name)
}

func notFound(service, name string) error {
	if dialectOf(service) == protoDialect {
		return NotFound("Resource not found (resource=%s).", name)
	}
	return NotFound("The resource '%s' was not found", name)
}

// checkParent refuses a name below a resource that does not exist.
func (c *Call) checkParent(name string) error {
	for end := strings.LastIndex(name, "/"); end > 0; end = strings.LastIndex(name[:end], "/") {
		if parent := name[:end]; collectionOf(c.Service, parent) != nil && !strings.Contains(parent+"/", "/-/") {
			if c.Find(c.Service, parent) == nil {
				return c.missing(parent)
			}
			break
		}
	}
	return nil
}

// aim works out what the call is about, from its path and parameters.
func (c *Call) aim(name string) {
	c.Name = c.Canonical(c.Service, name)
	c.Project = cmp.Or(projectIn(c.Name), c.Query.Get("project"))
	if segments := strings.SplitN(c.Name, "/", 3); c.Project == "" && len(segments) > 1 {
		// A bucket's name does not say whose it is.
		if top := c.cloud.resources[key{c.Service, segments[0] + "/" + segments[1]}]; top != nil {
			c.Project = top.Project
		}
	}
	if c.Project != "" {
		c.Project = c.ProjectID(c.Project)
	}
}

// scope is the project, folder or organization on which the caller needs permission.
func (c *Call) scope() string {
	if c.Project != "" {
		return "projects/" + c.Project
	}
	parent := cmp.Or(c.Query.Get("parent"), c.Query.Get("parentId"), c.Body.Str("parent"))
	return cmp.Or(scopeIn(c.Name), c.Canonical(resourceManager, scopeIn(parent)))
}

// QuotaProject returns the project that the caller asked to be charged, or "".
func (c *Call) QuotaProject() string { return c.Header.Get("X-Goog-User-Project") }

// NewNumber draws a number of so many digits.
func (c *Call) NewNumber(digits int) string {
	number := []byte{byte('1' + c.cloud.ids.IntN(8))}
	for len(number) < digits {
		number = append(number, byte('0'+c.cloud.ids.IntN(10)))
	}
	return string(number)
}

// Now returns the time as the APIs print it.
func Now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000000Z") }
