package services

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const resourceManager = "cloudresourcemanager"

var folderDisplayName = regexp.MustCompile(`^[\p{L}\p{N}]([\p{L}\p{N}_ -]{0,28}[\p{L}\p{N}])?$`)

// Projects, folders and organizations are stored in the shape of v3. Any that
// has not been created exists all the same, in the default organization.
func init() {
	sim.Register(sim.Collection{
		API: "cloudresourcemanager/v3", Name: "folders", ID: sim.ServerPicked(12),
		Asset:     "cloudresourcemanager.googleapis.com/Folder",
		Required:  []string{"parent", "displayName"},
		Defaults:  sim.Object{"state": "ACTIVE"},
		Immutable: []string{"parent"},
		Implicit: func(_ *sim.Call, id string) sim.Object {
			return ifNumeric(id, sim.Object{"displayName": "folder-" + id, "state": "ACTIVE", "parent": sandboxctl.Organization})
		},
		Prepare:    prepareFolder,
		Listed:     listedUnderParent,
		CanDelete:  checkFolderIsEmpty,
		SoftDelete: requestDeletion,
		Verbs:      map[string]sim.Handler{"move": moveInHierarchy, "undelete": cancelDeletion},
	})

	sim.Register(sim.Collection{
		API: "cloudresourcemanager/v3", Name: "organizations",
		Asset: "cloudresourcemanager.googleapis.com/Organization",
		Implicit: func(_ *sim.Call, id string) sim.Object {
			return ifNumeric(id, sim.Object{"displayName": "example.com", "state": "ACTIVE"})
		},
	})
}

func ifNumeric(id string, data sim.Object) sim.Object {
	if strings.Trim(id, "0123456789") != "" {
		return nil
	}
	return data
}

func isActive(r *sim.Resource) bool { return r.Data.Str("state") == "ACTIVE" }

// activeIn returns the projects and folders that are directly in a parent.
func activeIn(c *sim.Call, parent string) []*sim.Resource {
	return slices.DeleteFunc(slices.Concat(c.Under(resourceManager, "folders/"), c.Under(resourceManager, "projects/")),
		func(r *sim.Resource) bool { return r.Data.Str("parent") != parent || !isActive(r) })
}

// checkPlace refuses a parent that cannot hold r, and a change to what awaits deletion.
func checkPlace(c *sim.Call, r *sim.Resource) error {
	name := r.Data.Str("parent")
	switch parent := c.Find(resourceManager, name); {
	case parent == nil || !strings.HasPrefix(name, "folders/") && !strings.HasPrefix(name, "organizations/"):
		return sim.Invalid("The parent %q is not a folder or an organization.", name)
	case !isActive(parent) || !isActive(r):
		return sim.Precondition("%s and its parent must be active.", r.Name)
	case slices.Contains(c.Ancestors(name), r.Name):
		return sim.Precondition("%s cannot be put inside itself.", r.Name)
	}
	return nil
}

func prepareFolder(c *sim.Call, _, folder *sim.Resource) error {
	name := folder.Data.Str("displayName")
	if !folderDisplayName.MatchString(name) {
		return sim.Invalid("The display name %q must match %s.", name, folderDisplayName)
	}
	for _, sibling := range activeIn(c, folder.Data.Str("parent")) {
		if sibling.Collection == folder.Collection && sibling.Name != folder.Name && sibling.Data.Str("displayName") == name {
			return sim.Precondition("The folder operation violates display name uniqueness within the parent.")
		}
	}
	return checkPlace(c, folder)
}

func checkFolderIsEmpty(c *sim.Call, folder *sim.Resource) error {
	if len(activeIn(c, folder.Name)) > 0 {
		return sim.Precondition("The folder %s is not empty.", folder.Name)
	}
	return checkPlace(c, folder)
}

func listedUnderParent(c *sim.Call, r *sim.Resource) bool {
	return r.Data.Str("parent") == c.Query.Get("parent") && (isActive(r) || c.Query.Get("showDeleted") == "true")
}

func moveInHierarchy(c *sim.Call) (sim.Object, error) {
	return c.Update(func(r *sim.Resource) error {
		r.Data["parent"] = cmp.Or(c.Body.Str("destinationParent"), "(none)")
		return nil
	})
}

func requestDeletion(_ *sim.Call, r *sim.Resource) {
	r.Data.Merge(sim.Object{"state": "DELETE_REQUESTED", "deleteTime": sim.Now()})
	r.Private.Delete(linkedAccount)
}

func cancelDeletion(c *sim.Call) (sim.Object, error) {
	return c.Update(func(r *sim.Resource) error {
		r.Data.Merge(sim.Object{"state": "ACTIVE", "deleteTime": nil})
		return nil
	})
}
