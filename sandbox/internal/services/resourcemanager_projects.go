package services

import (
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// unclaimedPrefix starts the ids of the projects that do not exist until they are created.
const unclaimedPrefix = "unclaimed-"

// wasCreated is the field of Private that marks a project that a call has made.
const wasCreated = "created"

var projectDisplayName = regexp.MustCompile(`^[a-zA-Z0-9'" !-]{4,30}$`)

func init() {
	sim.Register(sim.Collection{
		API: "cloudresourcemanager/v3", Name: "projects", NameField: "{numberName}",
		Asset: "cloudresourcemanager.googleapis.com/Project", AssetName: "{numberName}",
		ID:        func(_ *sim.Call, data sim.Object) string { return data.Str("projectId") },
		IDPattern: `[a-z][-a-z0-9]{4,28}[a-z0-9]`,
		Defaults:  sim.Object{"state": "ACTIVE", "parent": sandboxctl.Organization},
		Immutable: []string{"parent"},
		Implicit: func(_ *sim.Call, id string) sim.Object {
			if strings.HasPrefix(id, unclaimedPrefix) {
				return nil
			}
			return sim.Object{"projectId": id, "displayName": id, "state": "ACTIVE", "parent": sandboxctl.Organization}
		},
		Missing: hiddenProject,
		Prepare: prepareProject,
		Saved: func(c *sim.Call, old, project *sim.Resource) {
			if project.Private.Bool(wasCreated) && (old == nil || !old.Private.Bool(wasCreated)) {
				addDefaultNetwork(c, project.Name)
			}
		},
		Listed:     listedUnderParent,
		CanDelete:  checkLiens,
		SoftDelete: requestDeletion,
		Verbs:      map[string]sim.Handler{"move": moveInHierarchy, "undelete": cancelDeletion},
	})
	sim.Handle("cloudresourcemanager/v1", "projects.get", getProjectV1)
	sim.Handle("cloudresourcemanager/v1", "projects.delete", sim.Delete)
}

// hiddenProject does not give away whether the id is free.
func hiddenProject(*sim.Call, string) error { return sim.Denied("The caller does not have permission") }

func prepareProject(c *sim.Call, old, project *sim.Resource) error {
	name := project.Data.Str("displayName")
	if renamed := old == nil || old.Data.Str("displayName") != name; renamed && name != "" && !projectDisplayName.MatchString(name) {
		return sim.Invalid("The display name %q must match %s.", name, projectDisplayName)
	}
	if old == nil {
		project.Private[wasCreated] = true
	}
	return checkPlace(c, project)
}

func addDefaultNetwork(c *sim.Call, project string) {
	network := project + "/global/networks/default"
	if c.Find("compute", network) != nil {
		return
	}
	c.Put("compute", network, sim.Object{"autoCreateSubnetworks": true, "description": "Default network for the project"})
	for _, open := range [][2]string{{"rdp", "3389"}, {"ssh", "22"}} {
		rule := sim.Object{"IPProtocol": "tcp", "ports": []string{open[1]}}
		c.Put("compute", project+"/global/firewalls/default-allow-"+open[0], sim.Object{
			"network": sim.SelfLink(network), "priority": 65534, "sourceRanges": []string{"0.0.0.0/0"}, "allowed": []sim.Object{rule},
		})
	}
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
