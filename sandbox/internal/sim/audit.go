package sim

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// publishAudit sends the call's Admin Activity entry to the sinks that match.
// An operation has one entry when it starts and one when it ends.
func (c *Call) publishAudit(r *Resource, op *operation) {
	if c.cloud.broker == nil || r.Collection.schema == "Object" { // objects are Data Access
		return
	}
	var entry Object
	var data []byte
	ancestors := c.Ancestors(r.scope())
	for height, scope := range ancestors {
		for _, sink := range c.Under("logging", scope+"/sinks/") {
			topic, isTopic := strings.CutPrefix(sink.Data.Str("destination"), "pubsub"+domain+"/")
			if !isTopic || sink.Data.Bool("disabled") || height > 0 && !sink.Data.Bool("includeChildren") {
				continue
			}
			if entry == nil {
				entry = c.auditEntry(r, ancestors[0], op)
				data, _ = json.Marshal(entry) // it came from JSON
			}
			if c.exports(sink, entry) {
				c.export(topic, sink.Data.Str("writerIdentity"), c.cloud.faults.Messages.DropAudit,
					Message{Data: data, Attributes: map[string]string{"logging.googleapis.com/timestamp": entry.Str("timestamp")}})
			}
		}
	}
}

func (c *Call) exports(sink *Resource, entry Object) bool {
	matches := func(source string) bool {
		filter := c.cloud.filters[source]
		if filter == nil {
			var err error
			if filter, err = ParseFilter(source); err != nil {
				return false
			}
			c.cloud.filters[source] = filter
		}
		return filter(entry)
	}
	return matches(sink.Data.Str("filter")) && !slices.ContainsFunc(sink.Data.Objects("exclusions"), func(e Object) bool {
		return !e.Bool("disabled") && matches(e.Str("filter"))
	})
}

func (c *Call) auditEntry(r *Resource, scope string, op *operation) Object {
	service := c.route.api.Host
	if c.Service == "sqladmin" {
		service = "cloudsql" + domain
	}
	payload := Object{
		"@type":              typePrefix + "google.cloud.audit.AuditLog",
		"serviceName":        service,
		"methodName":         c.auditMethod(r),
		"resourceName":       c.Expand(cmp.Or(r.Collection.AuditName, "{name}"), r),
		"authenticationInfo": Object{"principalEmail": c.Account},
		"requestMetadata":    Object{"callerSuppliedUserAgent": c.Header.Get("User-Agent")},
	}
	labels := Object{"service": service}
	if r.Project != "" {
		labels["project_id"] = r.Project
	}
	now := Now()
	entry := Object{
		"protoPayload": payload, "insertId": c.NewNumber(12), "severity": "NOTICE", "timestamp": now, "receiveTimestamp": now,
		"logName":  scope + "/logs/cloudaudit.googleapis.com%2Factivity",
		"resource": Object{"type": "audited_resource", "labels": labels},
	}
	if op != nil {
		stage := "first"
		if op.ended != "" {
			stage = "last"
		}
		entry["operation"] = Object{"id": op.name, "producer": service, stage: true}
		if op.failure != nil {
			payload["status"], entry["severity"] = op.failure.rpcStatus(), "ERROR"
		}
	}
	return entry
}

// auditMethod names the method in the manner of its family of APIs.
func (c *Call) auditMethod(r *Resource) string {
	switch verb := c.route.verb; {
	case c.Service == "compute":
		return "v1.compute." + c.route.rpc
	case c.Service == "storage" && verb == "setIamPolicy":
		return "storage.setIamPermissions"
	case dialectOf(c.Service) == legacyDialect:
		return c.Service + "." + strings.NewReplacer(".insert", ".create", ".patch", ".update").Replace(c.route.rpc)
	case verb == "setIamPolicy" && c.Service == resourceManager:
		return "SetIamPolicy"
	case verb == "setIamPolicy":
		return "google.iam.v1.IAMPolicy.SetIamPolicy"
	default:
		return c.protoPackage() + "." + upperFirst(strings.Replace(verb, "patch", "update", 1)) + r.Collection.schema
	}
}
