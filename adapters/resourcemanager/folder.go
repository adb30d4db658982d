package resourcemanager

import (
	"context"
	"net/url"
	"time"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var folder = driver.Kind{
	Name:   "Folder",
	API:    "cloudresourcemanager/v3 folders",
	Path:   "folders/{id}",
	Asset:  "cloudresourcemanager.googleapis.com/Folder",
	Under:  movable,
	Settle: 15 * time.Second,
	Fields: driver.Fields{
		"displayName":     {Required: true},
		"folderRef":       parentFolder,
		"organizationRef": parentOrganization,
	},
	Outputs: "createTime name",
	Status:  driver.Fields{"folderId": {As: "{id}"}, "lifecycleState": {To: "state"}},

	Lookalike: func(r *driver.Resource, listed driver.JSON) bool {
		return listed["displayName"] == r.Want["displayName"]
	},
	UniqueLookalike: true,
	Hooks: driver.Hooks{
		Prepare: wantParent,
		Gone:    awaitsDeletion,
		List:    listFolders,
		Verbs:   map[string]driver.Write{"move": move},
		Export:  exportParent,
	},
}

// listFolders does not search: the search index lags, and could miss a new folder.
func listFolders(ctx context.Context, r *driver.Resource) (map[engine.Name]driver.JSON, error) {
	parent := r.FolderOrOrganization()
	if parent == "" {
		return nil, driver.Invalid("no parent is given: set spec.folderRef or spec.organizationRef")
	}
	folders, err := r.List(ctx, driver.Call{Method: "list", Query: url.Values{"parent": {parent}}})
	return r.ByName(folders), err
}
