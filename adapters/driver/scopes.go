package driver

import (
	"cmp"
	"strings"
)

// scopeAliases are gcloud's short names for OAuth scopes, where they are
// not simply the end of the URL.
var scopeAliases = map[string]string{
	"cloud-source-repos":    "source.full_control",
	"cloud-source-repos-ro": "source.read_only",
	"compute-ro":            "compute.readonly",
	"compute-rw":            "compute",
	"logging-read":          "logging.read",
	"logging-write":         "logging.write",
	"monitoring-read":       "monitoring.read",
	"monitoring-write":      "monitoring.write",
	"service-control":       "servicecontrol",
	"service-management":    "service.management.readonly",
	"sql":                   "sqlservice",
	"sql-admin":             "sqlservice.admin",
	"storage-full":          "devstorage.full_control",
	"storage-ro":            "devstorage.read_only",
	"storage-rw":            "devstorage.read_write",
	"trace":                 "trace.append",
	"trace-append":          "trace.append",
	"trace-ro":              "trace.readonly",
	"useraccounts-ro":       "cloud.useraccounts.readonly",
	"useraccounts-rw":       "cloud.useraccounts",
	"userinfo-email":        "userinfo.email",
}

// Scopes is the Convert of a list of OAuth scopes, which may have gcloud's short names.
var Scopes = &Conversion{Encode: func(value any) (any, error) {
	scopes, _ := value.([]any)
	return ScopeURLs(scopes...), nil
}}

// ScopeURLs spells out the short names among OAuth scopes.
func ScopeURLs(scopes ...any) []any {
	urls := make([]any, len(scopes))
	for i, scope := range scopes {
		urls[i] = scope
		if name := text(scope); !strings.Contains(name, "/") && name != "openid" {
			urls[i] = "https://www.googleapis.com/auth/" + cmp.Or(scopeAliases[name], name)
		}
	}
	return urls
}
