package feeds

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
)

func loggingCall(resource string) gcp.Request {
	return gcp.Request{Host: "logging" + googleDomain, Path: "v2/" + resource}
}

// sinkFilter selects the Admin Activity entries of the services.
func sinkFilter(services []string) string {
	return fmt.Sprintf(`log_id("cloudaudit.googleapis.com/activity") AND protoPayload.serviceName=("%s")`, strings.Join(services, `" OR "`))
}

func (j *job) inspectSink(ctx context.Context) (*flaw, error) {
	live, err := j.get(ctx, loggingCall(j.sink()))
	if err != nil {
		return nil, err
	}
	want := engine.JSON{
		"name":        j.Name,
		"destination": "pubsub" + googleDomain + "/" + j.topic(),
		"filter":      sinkFilter(j.Services),
	}
	aggregated := !strings.HasPrefix(j.Scope, "projects/")
	if aggregated {
		want["includeChildren"] = true
	}
	// Without an identity of its own, a sink writes as one that every project shares.
	query := url.Values{"uniqueWriterIdentity": {"true"}}
	save := func(ctx context.Context, method, resource string) error {
		request := loggingCall(resource)
		request.Query = query
		saved, err := j.send(ctx, method, request, want)
		j.sinkWriter, _ = saved["writerIdentity"].(string)
		return err
	}
	if live == nil {
		return &flaw{absent: true, mend: func(ctx context.Context) error { return save(ctx, http.MethodPost, j.Scope+"/sinks") }}, nil
	}
	j.sinkWriter, _ = live["writerIdentity"].(string)

	var diff differences
	diff.note(live["destination"] != want["destination"], "destination", fmt.Sprintf("it exports to %v", live["destination"]))
	diff.note(live["filter"] != want["filter"], "filter", "it has another filter")
	diff.note(aggregated && live["includeChildren"] != true, "includeChildren", "it leaves out the projects below its scope")
	diff.note(live["disabled"] == true, "disabled", "it is disabled")
	return diff.flaw(func(ctx context.Context) error {
		query.Set("updateMask", strings.Join(diff.fields, ","))
		return save(ctx, http.MethodPatch, j.sink())
	}), nil
}
