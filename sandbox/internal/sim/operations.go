package sim

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// operation is a write that has been accepted, and takes effect when it ends.
type operation struct {
	id, name         string
	service, account string
	verb, requestID  string
	scope            string
	target, targetID string
	project          string
	responseType     string
	metadata         Object

	started, ended string
	done           chan struct{}
	response       Object
	failure        *Error
}

// Commit runs effect as the outcome of the call, and audits it as a change to
// r. If the method answers with an operation, so does Commit, and effect runs
// when that ends; an error then fails the operation.
func (c *Call) Commit(r *Resource, effect func() (Object, error)) (Object, error) {
	if !c.route.isAsync() {
		answer, err := effect()
		if err == nil {
			c.publishAudit(r, nil)
		}
		return answer, err
	}
	op := c.startOperation(r)
	c.publishAudit(r, op)
	answer := op.view()
	busy := []key{r.key(), {c.Service, r.Parent()}}
	c.cloud.running[busy[0]]++
	c.cloud.runningBelow[busy[1]]++
	finish := func() {
		release(c.cloud.running, busy[0])
		release(c.cloud.runningBelow, busy[1])
		if op.failure = c.operationFault; op.failure == nil {
			var err error
			if op.response, err = effect(); err != nil {
				op.failure = asError(err)
			}
		}
		op.ended = Now()
		close(op.done)
		c.publishAudit(r, op)
	}
	if duration := c.operationTime(); duration > 0 {
		c.cloud.later(duration, finish)
	} else {
		finish()
	}
	return answer, nil
}

func release(counts map[key]int, k key) {
	if counts[k]--; counts[k] == 0 {
		delete(counts, k)
	}
}

// Busy reports whether an operation is running on a resource of this service, or on a child of it.
func (c *Call) Busy(name string) bool {
	k := key{c.Service, name}
	return c.cloud.running[k]+c.cloud.runningBelow[k] > 0
}

func (c *Call) startOperation(r *Resource) *operation {
	op := &operation{
		id: c.NewNumber(19), service: c.Service, account: c.Account, verb: c.route.verb, requestID: c.Query.Get("requestId"),
		scope: c.scope(), target: r.Name, targetID: cmp.Or(r.Data.Str("id"), r.ID()), project: r.Project,
		responseType: c.protoPackage() + "." + r.Collection.schema, metadata: c.OperationMetadata,
		started: Now(), done: make(chan struct{}),
	}
	if op.metadata == nil {
		op.metadata = Object{"@type": typePrefix + c.protoPackage() + ".OperationMetadata", "target": r.Name, "verb": op.verb}
	}
	id := "operation-" + op.id
	if c.Service == "dns" {
		id = op.id
	}
	op.name = path.Join(operationParent(c.Service, r), "operations", id)
	c.cloud.operations[key{c.Service, op.name}] = op
	if op.requestID != "" {
		c.cloud.requests[c.requestKey()] = op
	}
	return op
}

const typePrefix = "type.googleapis.com/"

func (c *Call) protoPackage() string {
	return "google.cloud." + strings.ReplaceAll(c.route.api.ID, "/", ".")
}

// operationParent is the longest start of r's name that operations can live under.
func operationParent(service string, r *Resource) string {
	segments, best := strings.Split(r.Name, "/"), 0
	for _, template := range catalog[service].operationParents {
		fits := len(template) <= len(segments) && slices.EqualFunc(template, segments[:len(template)],
			func(want, have string) bool { return isVariable(want) || want == have })
		if fits {
			best = max(best, len(template))
		}
	}
	if best == 0 && service == "compute" {
		return "projects/" + r.Project + "/global"
	}
	return strings.Join(segments[:best], "/")
}

var uuidPattern = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func (c *Call) requestKey() key { return key{c.Service, c.Project + "/" + c.Query.Get("requestId")} }

// repeated returns the operation of an earlier call with the same requestId, or nil.
func (c *Call) repeated() (*operation, error) {
	id := c.Query.Get("requestId")
	if id != "" && (!uuidPattern.MatchString(id) || strings.Trim(id, "0-") == "") {
		return nil, Invalid("Invalid value for field 'requestId': %q is not a non-zero UUID.", id)
	}
	return c.cloud.requests[c.requestKey()], nil
}

func getOperation(c *Call) (Object, error) {
	op := c.cloud.operations[key{c.Service, c.Name}]
	if op == nil {
		return nil, notFound(c.Service, c.Name)
	}
	// An operation's name need not say whose it is.
	if op.account != c.Account {
		if err := c.authorize(op.scope); err != nil {
			return nil, err
		}
	}
	return op.view(), nil
}

// awaitOperation blocks as compute's wait does. The cloud is not locked.
func (c *Call) awaitOperation(req *http.Request, name string) {
	c.cloud.mu.Lock()
	op := c.cloud.operations[key{c.Service, c.Canonical(c.Service, name)}]
	c.cloud.mu.Unlock()
	if op != nil {
		select {
		case <-op.done:
		case <-req.Context().Done():
		case <-c.cloud.closed:
		case <-time.After(2 * time.Minute):
		}
	}
}

// view shows the operation in its API's style.
func (op *operation) view() Object {
	switch op.service {
	case "compute":
		return op.computeView()
	case "sqladmin":
		return op.sqlView()
	case "container":
		return op.containerView()
	case "dns":
		status := "pending"
		if op.ended != "" {
			status = "done"
		}
		return Object{"kind": "dns#operation", "id": op.id, "type": "UPDATE", "status": status, "startTime": op.started, "user": op.account}
	}
	view := Object{"name": op.name, "metadata": op.metadata}
	switch {
	case op.ended == "":
	case op.failure != nil:
		view["done"], view["error"] = true, op.failure.rpcStatus()
	default:
		response := op.response.Clone()
		if len(response) == 0 {
			response["@type"] = typePrefix + "google.protobuf.Empty"
		}
		response.Default("@type", typePrefix+op.responseType)
		view["done"], view["response"] = true, response
	}
	return view
}

// statusView is what the styles that have a status and links share.
func (op *operation) statusView(root string) Object {
	view := Object{
		"name": path.Base(op.name), "status": "RUNNING", "startTime": op.started,
		"selfLink": root + op.name, "targetLink": root + op.target,
	}
	if op.ended != "" {
		view["status"], view["endTime"] = "DONE", op.ended
	}
	return view
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func upperSnakeCase(s string) string {
	return strings.ToUpper(wordStart.ReplaceAllString(s, "${1}_$2"))
}

func (op *operation) computeView() Object {
	view := op.statusView(SelfLink(""))
	view.Merge(Object{
		"kind": "compute#operation", "id": op.id, "operationType": op.verb, "targetId": op.targetID,
		"insertTime": op.started, "user": op.account, "progress": 0,
	})
	if field, link := computeScope(op.name); field != "" {
		view[field] = link
	}
	if op.requestID != "" {
		view["clientOperationId"] = op.requestID
	}
	if op.ended != "" {
		view["progress"] = 100
	}
	if e := op.failure; e != nil {
		code := upperSnakeCase(e.Reason)
		if e.Reason == "notFound" || e.Reason == "alreadyExists" {
			code = "RESOURCE_" + code
		}
		view["error"] = Object{"errors": []Object{{"code": code, "message": e.Message}}}
		view["httpErrorStatusCode"], view["httpErrorMessage"] = e.Code, strings.ToUpper(http.StatusText(e.Code))
	}
	return view
}

func (op *operation) sqlView() Object {
	view := op.statusView("https://sqladmin.googleapis.com/sql/v1beta4/")
	verb := cmp.Or(map[string]string{"insert": "create", "patch": "update"}[op.verb], op.verb)
	view.Merge(Object{
		"kind": "sql#operation", "operationType": upperSnakeCase(verb), "targetId": op.targetID,
		"targetProject": op.project, "insertTime": op.started, "user": op.account,
	})
	if e := op.failure; e != nil {
		view["error"] = Object{"kind": "sql#operationErrors", "errors": []Object{
			{"kind": "sql#operationError", "code": upperSnakeCase(e.Reason), "message": e.Message},
		}}
	}
	return view
}

func (op *operation) containerView() Object {
	view := op.statusView("https://container.googleapis.com/v1beta1/")
	subject := "_CLUSTER"
	if strings.Contains(op.target, "/nodePools/") {
		subject = "_NODE_POOL"
	}
	view["operationType"] = "UPDATE_CLUSTER"
	if op.verb == "create" || op.verb == "delete" {
		view["operationType"] = strings.ToUpper(op.verb) + subject
	}
	view["zone"] = path.Base(path.Dir(path.Dir(op.name)))
	if op.failure != nil {
		view["error"], view["statusMessage"] = op.failure.rpcStatus(), op.failure.Message
	}
	return view
}
