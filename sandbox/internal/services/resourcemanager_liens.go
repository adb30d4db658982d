package services

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const projectDeletion = "resourcemanager.projects.delete"

func init() {
	sim.Register(sim.Collection{
		API: "cloudresourcemanager/v3", Name: "liens",
		ID:       func(c *sim.Call, _ sim.Object) string { return "l" + c.NewNumber(16) },
		Required: []string{"parent", "origin", "reason", "restrictions"},
		Prepare:  prepareLien,
		Listed: func(c *sim.Call, lien *sim.Resource) bool {
			return lien.Data.Str("parent") == c.ByNumber(c.Query.Get("parent"))
		},
	})
}

func prepareLien(c *sim.Call, _, lien *sim.Resource) error {
	parent := lien.Data.Str("parent")
	switch project := c.Find(resourceManager, parent); {
	case !strings.HasPrefix(parent, "projects/"):
		return sim.Invalid("Only a project can have a lien, and %q is none.", parent)
	case project == nil:
		return hiddenProject(c, parent)
	case !slices.Equal(lien.Data.Strings("restrictions"), []string{projectDeletion}):
		return sim.Invalid("A lien can restrict only %s.", projectDeletion)
	default:
		lien.Project, lien.Data["parent"] = project.Project, c.ByNumber(parent)
		return nil
	}
}

func checkLiens(c *sim.Call, project *sim.Resource) error {
	for _, lien := range c.Under(resourceManager, "liens/") {
		if lien.Project == project.Project {
			return sim.Precondition("A lien to prevent deletion was placed on the project by %s.", lien.Data.Str("origin"))
		}
	}
	return checkPlace(c, project)
}
