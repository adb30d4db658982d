package services

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// Projects, folders and organizations are stored in the shape of v3. Any that
// has not been created exists all the same, in the default organization.
func init() {
	sim.Register(sim.Collection{
		API: "cloudresourcemanager/v3", Name: "projects", NameField: "{numberName}",
		Asset: "cloudresourcemanager.googleapis.com/Project", AssetName: "{numberName}",
		ID:        func(_ *sim.Call, data sim.Object) string { return data.Str("projectId") },
		IDPattern: `[a-z][-a-z0-9]{4,28}[a-z0-9]`,
		Defaults:  sim.Object{"state": "ACTIVE", "parent": sandboxctl.Organization},
		Immutable: []string{"parent"},
		Implicit: func(_ *sim.Call, id string) sim.Object {
			return sim.Object{"projectId": id, "displayName": id, "state": "ACTIVE", "parent": sandboxctl.Organization}
		},
		Listed:     listedUnderParent,
		SoftDelete: requestDeletion,
	})
	sim.Handle("cloudresourcemanager/v1", "projects.get", getProjectV1)

	sim.Register(sim.Collection{
		API: "cloudresourcemanager/v3", Name: "folders", ID: sim.ServerPicked(12),
		Asset:     "cloudresourcemanager.googleapis.com/Folder",
		Required:  []string{"parent", "displayName"},
		Defaults:  sim.Object{"state": "ACTIVE"},
		Immutable: []string{"parent"},
		Implicit: func(_ *sim.Call, id string) sim.Object {
			return ifNumeric(id, sim.Object{"displayName": "folder-" + id, "state": "ACTIVE", "parent": sandboxctl.Organization})
		},
		Listed:     listedUnderParent,
		SoftDelete: requestDeletion,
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

func listedUnderParent(c *sim.Call, r *sim.Resource) bool {
	return r.Data.Str("parent") == c.Query.Get("parent") && (r.Data.Str("state") == "ACTIVE" || c.Query.Get("showDeleted") == "true")
}

func requestDeletion(_ *sim.Call, r *sim.Resource) {
	r.Data.Merge(sim.Object{"state": "DELETE_REQUESTED", "deleteTime": sim.Now()})
}

func getProjectV1(c *sim.Call) (sim.Object, error) {
	project, err := sim.Get(c)
	if err != nil {
		return nil, err
	}
	kind, id, _ := strings.Cut(project.Str("parent"), "s/")
	v1 := sim.Object{"projectNumber": c.ProjectNumber(c.Project), "parent": sim.Object{"type": kind, "id": id}}
	for to, from := range map[string]string{
		"projectId": "projectId", "name": "displayName", "lifecycleState": "state", "labels": "labels", "createTime": "createTime",
	} {
		v1.Set(to, project[from])
	}
	return v1, nil
}
