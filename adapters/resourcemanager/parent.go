package resourcemanager

import (
	"context"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// The parent of a project or folder is not in its name, and a change to it is a move.
var (
	movable            = []driver.Container{driver.Folder, driver.Organization}
	parentFolder       = driver.Field{To: "parent", Ref: "Folder", Container: true, UpdatedBy: "move"}
	parentOrganization = driver.Field{To: "parent", Ref: "Organization", Container: true, UpdatedBy: "move"}
)

func wantParent(_ context.Context, r *driver.Resource) error {
	if parent := r.FolderOrOrganization(); parent != "" {
		r.Want["parent"] = parent
	}
	return nil
}

func move(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return r.Call(ctx, driver.Call{Method: "move", Body: driver.JSON{"destinationParent": r.Want["parent"]}})
}

// exportParent keeps the one of the two references that fits.
func exportParent(r *driver.Resource, obj *engine.Object) {
	delete(obj.Spec, "folderRef")
	delete(obj.Spec, "organizationRef")
	if container, id, ok := strings.Cut(driver.Text(r.Live, "parent"), "s/"); ok {
		obj.Spec[container+"Ref"] = driver.JSON{"external": id}
	}
}

var awaitsDeletion = driver.InState("state", "DELETE_REQUESTED")
