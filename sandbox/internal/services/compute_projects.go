package services

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// Compute has its own view of each project: metadata, and Shared VPC. A service
// project keeps its host's id in Private, and a host those of its service projects.
func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "projects", Asset: "compute.googleapis.com/Project",
		Implicit: func(c *sim.Call, id string) sim.Object {
			return sim.Object{
				"xpnProjectStatus": notXpnHost, "defaultNetworkTier": "PREMIUM",
				"defaultServiceAccount":  c.ProjectNumber(id) + "-compute@developer.gserviceaccount.com",
				"commonInstanceMetadata": sim.Object{"kind": "compute#metadata", "fingerprint": sim.Fingerprint(nil)},
			}
		},
		Saved: tellServiceProjects,
		Verbs: map[string]sim.Handler{
			"setCommonInstanceMetadata": sim.Edit(setCommonInstanceMetadata),
			"enableXpnHost":             changeComputeProject(enableXpnHost),
			"disableXpnHost":            changeComputeProject(disableXpnHost),
			"enableXpnResource":         changeComputeProject(enableXpnResource),
			"disableXpnResource":        changeComputeProject(disableXpnResource),
			"getXpnHost":                getXpnHost,
			"getXpnResources":           getXpnResources,
		},
	})
}

const notXpnHost = "UNSPECIFIED_XPN_PROJECT_STATUS"

func changeComputeProject(change func(c *sim.Call, project *sim.Resource) error) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		return c.Update(func(project *sim.Resource) error { return change(c, project) })
	}
}

func setCommonInstanceMetadata(c *sim.Call, project sim.Object) error {
	if given := c.Body.Str("fingerprint"); given != "" && given != project.Str("commonInstanceMetadata.fingerprint") {
		return c.Stale("fingerprint")
	}
	project.Set("commonInstanceMetadata", sim.Object{"kind": "compute#metadata", "fingerprint": c.NewEtag(), "items": c.Body["items"]})
	return nil
}

func enableXpnHost(_ *sim.Call, project *sim.Resource) error {
	if project.Private.Has("host") {
		return sim.Invalid("The project '%s' is a service project, and cannot be a shared VPC host too.", project.ID())
	}
	project.Data["xpnProjectStatus"] = "HOST"
	return nil
}

func disableXpnHost(_ *sim.Call, host *sim.Resource) error {
	if len(host.Private.List("services")) > 0 {
		return sim.Invalid("Cannot disable project as a shared VPC host because it has active service projects.")
	}
	host.Data["xpnProjectStatus"] = notXpnHost
	return nil
}

func requireXpnHost(project *sim.Resource) error {
	if project.Data.Str("xpnProjectStatus") != "HOST" {
		return sim.Invalid("Invalid resource usage: 'projects/%s' is not a shared VPC host project.", project.ID())
	}
	return nil
}

func enableXpnResource(c *sim.Call, host *sim.Resource) error {
	service := c.Find("compute", "projects/"+c.Body.Str("xpnResource.id"))
	switch {
	case service == nil || c.Body.Str("xpnResource.type") != "PROJECT":
		return sim.Invalid("Invalid value for field 'xpnResource': it must be a project.")
	case service.Private.Str("host") == host.ID():
		return nil
	case service.Private.Has("host") || service.Data.Str("xpnProjectStatus") == "HOST":
		return sim.Invalid("The project '%s' is a shared VPC host, or is linked to another.", service.ID())
	}
	host.Private.Set("services", append(host.Private.Strings("services"), service.ID()))
	return requireXpnHost(host)
}

func disableXpnResource(c *sim.Call, host *sim.Resource) error {
	id, services := c.ProjectID(c.Body.Str("xpnResource.id")), host.Private.Strings("services")
	if !slices.Contains(services, id) {
		return sim.Invalid("The project '%s' is not linked to shared VPC host '%s'.", id, host.Name)
	}
	for _, shared := range c.Under("compute", host.Name+"/") {
		for _, user := range c.Referrers(shared) {
			if user.Project == id && strings.Contains(shared.Name, "/subnetworks/") {
				return sim.Invalid("The resource '%s' is still linked to shared VPC host '%s'.", user.Name, host.Name).Because("resourceInUseByAnotherResource")
			}
		}
	}
	host.Private.Set("services", slices.DeleteFunc(services, func(other string) bool { return other == id }))
	return nil
}

// tellServiceProjects records the host in the projects that have joined or left it.
func tellServiceProjects(c *sim.Call, old, host *sim.Resource) {
	before, after := old.Private.Strings("services"), host.Private.Strings("services")
	for _, id := range slices.Concat(before, after) {
		if joined := slices.Contains(after, id); joined != slices.Contains(before, id) {
			service := c.Find("compute", "projects/"+id).Clone()
			if service.Private.Delete("host"); joined {
				service.Private["host"] = host.ID()
			}
			c.Save(service)
		}
	}
}

func getXpnHost(c *sim.Call) (sim.Object, error) {
	service, err := c.Target()
	if err != nil || !service.Private.Has("host") {
		return sim.Object{}, err
	}
	return c.View(c.Find("compute", "projects/"+service.Private.Str("host"))), nil
}

func getXpnResources(c *sim.Call) (sim.Object, error) {
	host, err := c.Target()
	if err != nil {
		return nil, err
	}
	answer := sim.Object{"kind": "compute#projectsGetXpnResources"}
	for _, id := range host.Private.Strings("services") {
		answer.Set("resources", append(answer.Objects("resources"), sim.Object{"id": id, "type": "PROJECT"}))
	}
	return answer, requireXpnHost(host)
}
