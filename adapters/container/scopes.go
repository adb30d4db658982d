package container

import (
	"cmp"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

const scopePrefix = "https://www.googleapis.com/auth/"

// scopeAliases are those of gcloud's short names that are not the end of the scope's URL.
var scopeAliases = map[string]string{
	"cloud-source-repos": "source.full_control", "cloud-source-repos-ro": "source.read_only",
	"compute-ro": "compute.readonly", "compute-rw": "compute",
	"logging-write": "logging.write", "monitoring-read": "monitoring.read", "monitoring-write": "monitoring.write",
	"service-control": "servicecontrol", "service-management": "service.management.readonly",
	"sql": "sqlservice", "sql-admin": "sqlservice.admin",
	"storage-full": "devstorage.full_control", "storage-ro": "devstorage.read_only", "storage-rw": "devstorage.read_write",
	"trace": "trace.append", "userinfo-email": "userinfo.email",
}

var scopeURLs = driver.Conversion{
	Encode: func(scopes any) (any, error) { return expandScopes(scopes.([]any)...), nil },
	Decode: func(scopes any) any { return scopes },
}

func expandScopes(scopes ...any) []any {
	urls := make([]any, len(scopes))
	for i, scope := range scopes {
		urls[i] = scope
		if name := scope.(string); !strings.Contains(name, "/") {
			urls[i] = scopePrefix + cmp.Or(scopeAliases[name], name)
		}
	}
	return urls
}

var (
	// defaultScopes let nodes pull images. The API's own default does not.
	defaultScopes = expandScopes("storage-ro", "logging-write", "monitoring", "service-management", "service-control", "trace")
	// addedScopes are given to nodes by GKE, for logging and monitoring.
	addedScopes = expandScopes("logging-write", "monitoring", "monitoring-write")
)
