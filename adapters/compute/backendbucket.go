package compute

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var backendBucket = driver.Kind{
	Name:  "ComputeBackendBucket",
	API:   "compute/v1 backendBuckets",
	Path:  "projects/{project}/global/backendBuckets/{id}",
	Asset: "compute.googleapis.com/BackendBucket",
	Order: []string{"setEdgeSecurityPolicy", ""},
	Plain: "description enableCdn",
	Fields: driver.Fields{
		"bucketRef":             {To: "bucketName", Ref: "StorageBucket", As: "{id}", Required: true},
		"compressionMode":       {Absent: "DISABLED"},
		"customResponseHeaders": {Set: true},
		"edgeSecurityPolicy":    {Same: driver.SameLink, UpdatedBy: "setEdgeSecurityPolicy", AfterCreate: true},

		"cdnPolicy":                                     {Omit: "signedUrlKeyNames"},
		"cdnPolicy.bypassCacheOnRequestHeaders":         {Set: true},
		"cdnPolicy.negativeCachingPolicy":               {KeyedBy: "code"},
		"cdnPolicy.cacheKeyPolicy.includeHttpHeaders":   {Set: true},
		"cdnPolicy.cacheKeyPolicy.queryStringWhitelist": {Set: true},
	},
	Outputs: "creationTimestamp selfLink",
	Hooks:   driver.Hooks{Create: createGuardedBackend, Verbs: backendVerbs},
}

// backendVerbs serve backend buckets and backend services alike.
var backendVerbs = map[string]driver.Write{
	"": patchAmendedBy(clearForbiddenCacheSettings),
	"setEdgeSecurityPolicy": func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
		reference := driver.JSON{}
		if policy := driver.Text(r.Want, "edgeSecurityPolicy"); policy != "" {
			reference["securityPolicy"] = policy
		}
		return r.Call(ctx, driver.Call{Method: "setEdgeSecurityPolicy", Body: reference})
	},
}

func createGuardedBackend(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return createOffering(ctx, r, "securityPolicy", "edgeSecurityPolicy")
}

// clearForbiddenCacheSettings takes away what the server filled in under the last cache mode.
func clearForbiddenCacheSettings(r *driver.Resource, patch driver.JSON) {
	switch driver.Text(patch, "cdnPolicy.cacheMode") {
	case "USE_ORIGIN_HEADERS":
		clearUnwanted(r, patch, "cdnPolicy.clientTtl", "cdnPolicy.defaultTtl", "cdnPolicy.maxTtl")
	case "FORCE_CACHE_ALL":
		clearUnwanted(r, patch, "cdnPolicy.maxTtl")
	}
	if driver.Get(patch, "cdnPolicy.negativeCaching") == false {
		clearUnwanted(r, patch, "cdnPolicy.negativeCachingPolicy")
	}
}
