package services

import (
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	for _, parent := range logParents {
		sim.Register(sim.Collection{
			API: "logging/v2", Name: parent + ".sinks", NameField: "{id}", IDPattern: logIDPattern,
			Asset: "logging.googleapis.com/LogSink", AssetName: "{numberName}",
			Required:  []string{"destination"},
			Prepare:   prepareSink,
			Implicit:  builtInSink,
			CanDelete: refuseBuiltIn,
			Verbs:     map[string]sim.Handler{"patch": patchSink, "update": patchSink},
		})
		sim.Register(sim.Collection{
			API: "logging/v2", Name: parent + ".exclusions", NameField: "{id}", IDPattern: logIDPattern,
			Required: []string{"filter"},
			Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
				_, err := sim.ParseFilter(next.Data.Str("filter"))
				return err
			},
		})
	}
}

const logIDPattern = `[a-zA-Z0-9][\w.-]{0,99}`

var logParents = []string{"projects", "folders", "organizations", "billingAccounts"}

func isBuiltInLog(id string) bool { return id == "_Default" || id == "_Required" }

func refuseBuiltIn(_ *sim.Call, r *sim.Resource) error {
	if isBuiltInLog(r.ID()) {
		return sim.Precondition("%s cannot be deleted.", r.Name)
	}
	return nil
}

func builtInSink(c *sim.Call, id string) sim.Object {
	if !isBuiltInLog(id) {
		return nil
	}
	parent, _, _ := strings.Cut(c.Name, "/sinks")
	filter := `LOG_ID("cloudaudit.googleapis.com/activity")`
	if id == "_Default" {
		filter = "NOT " + filter
	}
	return sim.Object{"destination": "logging.googleapis.com/" + parent + "/locations/global/buckets/" + id, "filter": filter}
}

var sinkDestination = regexp.MustCompile(`^(pubsub\.googleapis\.com/projects/[^/]+/topics/[^/]+|(storage|bigquery|logging)\.googleapis\.com/.+)$`)

func patchSink(c *sim.Call) (sim.Object, error) {
	if c.Query.Get("updateMask") == "" {
		c.Query.Set("updateMask", "destination,filter,includeChildren")
	}
	return sim.Patch(c)
}

func prepareSink(c *sim.Call, _, next *sim.Resource) error {
	const sharedWriter = "serviceAccount:cloud-logs@system.gserviceaccount.com"
	data := next.Data
	if next.ID() == "_Required" {
		return sim.Precondition("The _Required sink cannot be modified.")
	}
	if !sinkDestination.MatchString(data.Str("destination")) {
		return sim.Invalid("Invalid sink destination %q.", data.Str("destination"))
	}
	for _, holder := range append(data.Objects("exclusions"), data) {
		if _, err := sim.ParseFilter(holder.Str("filter")); err != nil {
			return err
		}
	}
	if data.Has("bigqueryOptions") && !strings.HasPrefix(data.Str("destination"), "bigquery.") {
		return sim.Invalid("BigQuery options need a BigQuery destination.")
	}
	data["resourceName"] = next.Name
	switch kind, id, _ := strings.Cut(next.Parent(), "s/"); {
	case strings.HasPrefix(data.Str("destination"), "logging.googleapis.com/"+next.Parent()+"/"):
		data.Delete("writerIdentity") // a bucket beside the sink needs none
	case c.Query.Has("customWriterIdentity"):
		data["writerIdentity"] = c.Query.Get("customWriterIdentity")
	case kind != "project":
		kind = strings.NewReplacer("organization", "org", "billingAccount", "billing").Replace(kind)
		data.Default("writerIdentity", "serviceAccount:service-"+kind+"-"+strings.ToLower(id)+"@gcp-sa-logging.iam.gserviceaccount.com")
	case c.Query.Get("uniqueWriterIdentity") == "true":
		data["writerIdentity"] = "serviceAccount:" + serviceAgentOf(c, id, "logging")
	case data.Has("writerIdentity") && data["writerIdentity"] != sharedWriter:
		return sim.Invalid("A sink with a unique writer identity must be updated with uniqueWriterIdentity set.")
	default:
		data["writerIdentity"] = sharedWriter
	}
	return nil
}
