package sql

import (
	"context"
	"maps"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

func isClone(r *driver.Resource) bool { return r.Local["cloneSource"] != nil }

// createOrClone starts a clone from its source's settings. The spec's follow as updates.
func createOrClone(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	if !isClone(r) {
		return r.Create(ctx)
	}
	source := driver.Text(r.Local, "cloneSource.sqlInstanceRef")
	if !strings.HasPrefix(source, r.Expand("projects/{project}/instances/")) {
		return driver.Result{}, driver.Invalid("spec.cloneSource.sqlInstanceRef: must name an instance in project %s", r.Expand("{project}"))
	}
	clone := maps.Clone(r.Local["cloneSource"].(driver.JSON))
	delete(clone, "sqlInstanceRef")
	clone["destinationInstanceName"] = r.Expand("{id}")
	for field, setting := range map[string]string{
		"preferredZone":          "settings.locationPreference.zone",
		"preferredSecondaryZone": "settings.locationPreference.secondaryZone",
		"allocatedIpRange":       "settings.ipConfiguration.allocatedIpRange",
	} {
		if value := driver.Text(r.Want, setting); value != "" {
			clone[field] = value
		}
	}
	return r.Call(ctx, driver.Call{Method: "clone", Name: source, Body: driver.JSON{"cloneContext": clone}})
}

// getsOpenRoot reports whether the new instance will have a root user who can
// connect from anywhere with no password. Clones and replicas take their users from their source.
func getsOpenRoot(r *driver.Resource) bool {
	version := driver.Text(r.Want, "databaseVersion")
	isMySQL := version == "" || strings.HasPrefix(version, "MYSQL")
	return isMySQL && !isClone(r) && r.Want["masterInstanceName"] == nil && r.Want["rootPassword"] == nil
}

func dropOpenRoot(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	users, err := r.List(ctx, driver.Call{Method: "users.list"})
	for _, u := range users {
		if u["name"] == "root" && hostOf(u) == anyHost {
			return r.Call(ctx, driver.Call{Method: "users.delete", Query: userQuery(u)})
		}
	}
	return driver.Result{}, err
}
