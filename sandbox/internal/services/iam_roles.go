package services

import (
	"regexp"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	for _, collection := range []string{"projects.roles", "organizations.roles"} {
		sim.Register(sim.Collection{
			API: "iam/v1", Name: collection, Asset: "iam.googleapis.com/Role",
			IDPattern: `[\w.]{3,64}`, PageSize: 300, MaskOptional: true,
			Output:  []string{"deleted"},
			Prepare: prepareRole,
			Missing: func(_ *sim.Call, name string) error { return sim.NotFound("The role named %s was not found.", name) },
			Render: func(c *sim.Call, _ *sim.Resource, view sim.Object) {
				if c.Verb() == "list" && c.Query.Get("view") != "FULL" {
					view.Delete("includedPermissions")
				}
			},
			Listed: func(c *sim.Call, r *sim.Resource) bool {
				return !r.Data.Bool("deleted") || c.Query.Get("showDeleted") == "true"
			},
			CanDelete: func(_ *sim.Call, r *sim.Resource) error {
				if r.Data.Bool("deleted") {
					return sim.Precondition("The role %s has been deleted already.", r.Name)
				}
				return nil
			},
			SoftDelete: func(_ *sim.Call, r *sim.Resource) { r.Data["deleted"] = true },
			Verbs:      map[string]sim.Handler{"create": createRole, "undelete": sim.Edit(undeleteRole)},
		})
	}
}

var permissionPattern = regexp.MustCompile(`^[a-z][\w.]*(\.googleapis\.com/|\.)\w+\.\w+$`)

func prepareRole(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if data.Bool("deleted") {
		return sim.Precondition("A deleted role cannot be updated.")
	}
	if len(data.Str("title")) > 100 {
		return sim.Invalid("The title holds at most 100 bytes.")
	}
	permissions := slices.Compact(slices.Sorted(slices.Values(data.Strings("includedPermissions"))))
	for _, permission := range permissions {
		if !permissionPattern.MatchString(permission) {
			return sim.Invalid("Permission %s is not valid.", permission)
		}
	}
	data.Set("includedPermissions", permissions)
	if data.Str("stage") == "ALPHA" {
		data.Delete("stage")
	}
	return nil
}

func createRole(c *sim.Call) (sim.Object, error) {
	if c.Body.Has("role.name") {
		return nil, sim.Invalid("The role's name must not be set on creation.")
	}
	if taken := c.Find("iam", c.Name+"/"+c.Body.Str("roleId")); taken != nil && taken.Data.Bool("deleted") {
		return nil, sim.Precondition("The id %s is that of a role which is marked for deletion.", taken.ID())
	}
	return sim.Create(c)
}

func undeleteRole(c *sim.Call, data sim.Object) error {
	if etag := c.Body.Str("etag"); etag != "" && etag != data.Str("etag") {
		return c.Stale("etag")
	}
	if !data.Bool("deleted") {
		return sim.Precondition("A role that is not deleted cannot be undeleted.")
	}
	data.Delete("deleted")
	return nil
}
