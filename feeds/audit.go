package feeds

import (
	"cmp"
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	activityLog  = "cloudaudit.googleapis.com%2Factivity"
	ownUserAgent = "holdfast"
)

// logEntry is the part of an audit log's entry that says who changed what.
type logEntry struct {
	LogName   string    `json:"logName"`
	Timestamp timestamp `json:"timestamp"`
	Operation *struct {
		Last bool `json:"last"`
	} `json:"operation"`
	Resource struct {
		Labels struct {
			Location string `json:"location"`
		} `json:"labels"`
	} `json:"resource"`
	Payload struct {
		ServiceName  string `json:"serviceName"`
		MethodName   string `json:"methodName"`
		ResourceName string `json:"resourceName"`
		Status       struct {
			Code int `json:"code"`
		} `json:"status"`
		AuthenticationInfo struct {
			PrincipalEmail   string `json:"principalEmail"`
			PrincipalSubject string `json:"principalSubject"`
		} `json:"authenticationInfo"`
		RequestMetadata struct {
			UserAgent string `json:"callerSuppliedUserAgent"`
		} `json:"requestMetadata"`
	} `json:"protoPayload"`
}

func (e *logEntry) notice() (notice, outcome) {
	scope, log, _ := strings.Cut(e.LogName, "/logs/")
	switch {
	case log != activityLog,
		// Nothing has changed until the operation ends.
		e.Operation != nil && !e.Operation.Last,
		// A refused write of ours would wake its object, to be refused again, for ever.
		e.Payload.Status.Code != 0:
		return notice{}, ignored
	case e.Payload.ServiceName == "" || e.Payload.ResourceName == "":
		return notice{}, malformed
	}

	changed, deleted := ofResource, e.isDeletion()
	if deleted {
		changed = ofBoth
	} else if e.setsPolicy() {
		changed = ofPolicy
	}
	names := spellings(e.name(scope), changed)
	if names == nil {
		return notice{}, malformed
	}
	return notice{hint: engine.Hint{
		Names:   names,
		Deleted: deleted,
		Layer:   engine.AuditLog,
		Actor:   e.actor(),
		Changed: e.Timestamp.Time,
	}}, actionable
}

// name returns the full resource name, undoing the spellings that only logs use.
// The scope is the project, folder or organization whose log holds the entry.
func (e *logEntry) name(scope string) engine.Name {
	service, name := e.Payload.ServiceName, e.Payload.ResourceName
	if strings.HasPrefix(name, "//") {
		service, name, _ = strings.Cut(name[len("//"):], "/")
	}
	switch service {
	case "storage.googleapis.com":
		name = strings.TrimPrefix(name, "projects/_/buckets/")
	case "dns.googleapis.com", "cloudsql.googleapis.com":
		// These leave the project out, as in "managedZones/z".
		if !strings.HasPrefix(name, "projects/") {
			name = scope + "/" + name
		}
	case "run.googleapis.com":
		// The Knative API calls a project a namespace, and has no place for the region.
		if rest, ok := strings.CutPrefix(name, "namespaces/"); ok && e.Resource.Labels.Location != "" {
			project, rest, _ := strings.Cut(rest, "/")
			name = "projects/" + project + "/locations/" + e.Resource.Labels.Location + "/" + rest
		}
	}
	return engine.Name("//" + service + "/" + name)
}

// method splits "v1.compute.networks.delete" into "v1.compute.networks" and "delete".
func (e *logEntry) method() (owner, verb string) {
	name := e.Payload.MethodName
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

func (e *logEntry) setsPolicy() bool {
	_, verb := e.method()
	return strings.EqualFold(verb, "SetIamPolicy") || verb == "setIamPermissions"
}

// isDeletion tells a delete of the named resource from one of something inside
// it: "cloudsql.users.delete" names the instance.
func (e *logEntry) isDeletion() bool {
	owner, verb := e.method()
	if verb != "delete" {
		return strings.HasPrefix(verb, "Delete")
	}
	collection := path.Base(path.Dir(e.Payload.ResourceName))
	return strings.HasSuffix(strings.ToLower(owner), strings.ToLower(collection))
}

func (e *logEntry) actor() string {
	caller := e.Payload.AuthenticationInfo
	actor := cmp.Or(caller.PrincipalEmail, caller.PrincipalSubject)
	if strings.HasPrefix(e.Payload.RequestMetadata.UserAgent, ownUserAgent) || len(actor) > maxActorBytes {
		return ""
	}
	return actor
}
