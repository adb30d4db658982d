package services

import (
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	for _, parent := range []string{"projects", "folders", "organizations", "billingAccounts"} {
		sim.Register(sim.Collection{
			API: "logging/v2", Name: parent + ".sinks", NameField: "{id}", IDPattern: `[a-zA-Z0-9][\w.-]{0,99}`,
			Asset: "logging.googleapis.com/LogSink", AssetName: "{numberName}",
			Required: []string{"destination"},
			Prepare:  prepareSink,
			Verbs:    map[string]sim.Handler{"patch": patchSink, "update": patchSink},
		})
	}
}

var sinkDestination = regexp.MustCompile(`^(pubsub\.googleapis\.com/projects/[^/]+/topics/[^/]+|(storage|bigquery|logging)\.googleapis\.com/.+)$`)

func patchSink(c *sim.Call) (sim.Object, error) {
	if c.Query.Get("updateMask") == "" {
		c.Query.Set("updateMask", "destination,filter,includeChildren")
	}
	return sim.Patch(c)
}

func prepareSink(c *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if !sinkDestination.MatchString(data.Str("destination")) {
		return sim.Invalid("Invalid sink destination %q.", data.Str("destination"))
	}
	for _, holder := range append(data.Objects("exclusions"), data) {
		if _, err := sim.ParseFilter(holder.Str("filter")); err != nil {
			return err
		}
	}
	data["resourceName"] = next.Name
	switch kind, id, _ := strings.Cut(next.Parent(), "s/"); {
	case c.Query.Has("customWriterIdentity"):
		data["writerIdentity"] = c.Query.Get("customWriterIdentity")
	case kind != "project":
		kind = strings.NewReplacer("organization", "org", "billingAccount", "billing").Replace(kind)
		data.Default("writerIdentity", "serviceAccount:service-"+kind+"-"+strings.ToLower(id)+"@gcp-sa-logging.iam.gserviceaccount.com")
	case c.Query.Get("uniqueWriterIdentity") == "true":
		data["writerIdentity"] = "serviceAccount:" + serviceAgentOf(c, id, "logging")
	default:
		data.Default("writerIdentity", "serviceAccount:cloud-logs@system.gserviceaccount.com")
	}
	return nil
}
