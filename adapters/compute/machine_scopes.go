package compute

import (
	"cmp"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// machineScopeAliases are gcloud's short names for OAuth scopes, where they are
// not simply the end of the URL.
var machineScopeAliases = map[string]string{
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

// machineScopes spells out the aliases in a list of scopes.
var machineScopes = driver.Conversion{
	Encode: func(value any) (any, error) {
		scopes, _ := value.([]any)
		for i, scope := range scopes {
			if alias, _ := scope.(string); !strings.Contains(alias, "/") && alias != "openid" {
				scopes[i] = "https://www.googleapis.com/auth/" + cmp.Or(machineScopeAliases[alias], alias)
			}
		}
		return scopes, nil
	},
	Decode: func(value any) any { return value },
}
