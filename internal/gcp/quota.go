package gcp

import (
	"context"
	"net/http"
	"strings"

	"golang.org/x/time/rate"

	"github.com/holdfast-gcp/holdfast/engine"
)

// perMinute is a pair of quotas.
type perMinute struct{ reads, writes rate.Limit }

// defaultQuotas are those of a new project, as Google documents them.
var defaultQuotas = map[string]perMinute{
	"cloudkms":             {reads: 300, writes: 60},
	"cloudresourcemanager": {reads: 600, writes: 600},
	"compute":              {reads: 1500, writes: 1500},
	"iam":                  {reads: 6000, writes: 600},
	"secretmanager":        {reads: 600, writes: 600},
	"serviceusage":         {reads: 240, writes: 60},
	// These two have one quota for reads and writes together.
	"pubsub":   {reads: 3000, writes: 3000},
	"sqladmin": {reads: 120, writes: 60},
	// Storage documents limits per bucket and on creation, and none on all calls.
	"storage": {reads: 3000, writes: 600},
}

// unknownQuota is a guess. A budget shrinks when Google says that it is too high.
var unknownQuota = perMinute{reads: 600, writes: 300}

// headroom leaves some of each quota to the project's other users.
const headroom = 0.9

// DefaultRate returns calls per second that stay a little under Google's default quota.
func DefaultRate(quota engine.Quota) rate.Limit {
	limits, ok := defaultQuotas[quota.API]
	if !ok {
		limits = unknownQuota
	}
	if quota.Write {
		return limits.writes * headroom / 60
	}
	return limits.reads * headroom / 60
}

// quota returns the one that Google charges the request to.
func (c *Client) quota(ctx context.Context, request Request) engine.Quota {
	quota := engine.Quota{
		Project: c.billed(request.Project),
		API:     serviceOf(request.Host),
		Write:   request.Method != http.MethodGet && !request.Read,
	}
	if quota.Project == "" && chargesResource(quota.API) {
		quota.Project = request.Project
	}
	if quota.Project == "" {
		quota.Project = c.identity.project(ctx)
	}
	return quota
}

func chargesResource(service string) bool { return service == "compute" || service == "storage" }

// billed returns the project that the principal asks to have charged, if any.
func (c *Client) billed(resourceProject string) string {
	if c.principal.BillResourceProject && resourceProject != "" {
		return resourceProject
	}
	return c.principal.BillingProject
}

// serviceOf returns "run" for "run.googleapis.com" and "us-east1-run.googleapis.com".
func serviceOf(host string) string {
	label, _, _ := strings.Cut(host, ".")
	return label[strings.LastIndexByte(label, '-')+1:]
}
