package services

import (
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Handle("serviceusage/v1beta1", "services.generateServiceIdentity", func(c *sim.Call) (sim.Object, error) {
		service, isGoogle := strings.CutSuffix(path.Base(c.Name), ".googleapis.com")
		if !isGoogle || c.Project == "" {
			return nil, sim.Invalid("%q is not a service of a project.", c.Name)
		}
		return c.Commit(c.Find("cloudresourcemanager", "projects/"+c.Project), func() (sim.Object, error) {
			return sim.Object{
				"@type":    "type.googleapis.com/google.api.serviceusage.v1beta1.ServiceIdentity",
				"email":    serviceAgentOf(c, c.Project, service),
				"uniqueId": "1" + c.ProjectNumber(c.Project),
			}, nil
		})
	})
}

// serviceAgentOf returns the address of the account that acts for a service in a project.
func serviceAgentOf(c *sim.Call, project, service string) string {
	return "service-" + c.ProjectNumber(project) + "@gcp-sa-" + service + ".iam.gserviceaccount.com"
}
