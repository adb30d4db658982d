package sim

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// resourceManager is the service that holds projects, folders and organizations.
const resourceManager = "cloudresourcemanager"

// scopeIn returns the project, folder, organization or billing account that a
// name starts with, or "".
func scopeIn(name string) string {
	kind, rest, _ := strings.Cut(name, "/")
	id, _, _ := strings.Cut(rest, "/")
	switch kind {
	case "projects", "folders", "organizations", "billingAccounts":
		if id != "" && id != "-" && id != "_" {
			return kind + "/" + id
		}
	}
	return ""
}

func projectIn(name string) string {
	if project, ok := strings.CutPrefix(scopeIn(name), "projects/"); ok {
		return project
	}
	return ""
}

func (r *Resource) scope() string {
	if r.Project != "" {
		return "projects/" + r.Project
	}
	return scopeIn(r.Name)
}

// numberedProject starts the id of a project that was first named by its number.
const numberedProject = "numbered-"

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// ProjectID returns the id of a project given by id or number.
func (c *Call) ProjectID(project string) string {
	if !isNumber(project) {
		c.ProjectNumber(project)
		return project
	}
	if id, ok := c.cloud.projectIDs[project]; ok {
		return id
	}
	return numberedProject + project
}

// ProjectNumber returns a project's number, which is the same in every run.
func (c *Call) ProjectNumber(project string) string {
	if number := strings.TrimPrefix(project, numberedProject); isNumber(number) {
		return number
	}
	hash := fnv.New64a()
	hash.Write([]byte(project))
	number := strconv.FormatUint(200_000_000_000+hash.Sum64()%800_000_000_000, 10)
	c.cloud.projectIDs[number] = project
	return number
}

// ByNumber spells a name with its project's number.
func (c *Call) ByNumber(name string) string {
	project := projectIn(name)
	if project == "" {
		return name
	}
	return "projects/" + c.ProjectNumber(project) + name[len("projects/")+len(project):]
}

// Ancestors returns a project, folder or organization and those above it, nearest first.
func (c *Call) Ancestors(scope string) []string {
	if scope == "" {
		return []string{sandboxctl.Organization}
	}
	const deepest = 12 // ten folders between a project and its organization
	var ancestors []string
	for scope != "" && len(ancestors) < deepest {
		ancestors = append(ancestors, scope)
		r := c.Find(resourceManager, scope)
		if r == nil {
			break
		}
		scope = r.Data.Str("parent")
	}
	return ancestors
}

// checkProjectIsLive refuses calls into a project that has been shut down. The
// project itself can still be read, and restored.
func (c *Call) checkProjectIsLive() error {
	project := c.cloud.resources[key{resourceManager, "projects/" + c.Project}]
	if project == nil || project.Data.Str("state") != "DELETE_REQUESTED" {
		return nil
	}
	if c.Service == resourceManager && c.route.verb != "setIamPolicy" {
		return nil
	}
	return Denied("Project #%s has been deleted.", c.ProjectNumber(c.Project))
}
