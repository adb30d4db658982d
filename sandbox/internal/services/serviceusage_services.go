package services

import (
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// serviceNeeds holds a few of the services that enabling another turns on too.
var serviceNeeds = map[string][]string{
	"container.googleapis.com": {"compute.googleapis.com", "pubsub.googleapis.com"},
	"dataflow.googleapis.com":  {"compute.googleapis.com"},
}

// Any name under googleapis.com is a service, and starts disabled. Its API
// answers all the same.
func init() {
	sim.Register(sim.Collection{
		API: "serviceusage/v1", Name: "services", NameField: "{numberName}", PageSize: 50, MaxPageSize: 200,
		Asset: "serviceusage.googleapis.com/Service", AssetName: "{numberName}", AuditName: "{numberName}",
		Implicit: func(_ *sim.Call, id string) sim.Object {
			if !strings.HasSuffix(id, ".googleapis.com") {
				return nil
			}
			return sim.Object{"state": "DISABLED"}
		},
		Missing: func(_ *sim.Call, name string) error { return unknownService(name) },
		Render:  func(c *sim.Call, r *sim.Resource, view sim.Object) { view["parent"] = c.ByNumber(r.Parent()) },
		Listed: func(c *sim.Call, r *sim.Resource) bool {
			return slices.Contains([]string{"", "state:" + r.Data.Str("state")}, c.Query.Get("filter"))
		},
		Verbs: map[string]sim.Handler{
			"enable":      func(c *sim.Call) (sim.Object, error) { return enableServices(c, []string{path.Base(c.Name)}) },
			"batchEnable": func(c *sim.Call) (sim.Object, error) { return enableServices(c, c.Body.Strings("serviceIds")) },
			"disable":     disableService,
		},
	})
}

func unknownService(name string) error {
	return sim.Denied("Not found or permission denied for service(s): %s.", path.Base(name))
}

func findService(c *sim.Call, id string) *sim.Resource {
	return c.Find("serviceusage", "projects/"+c.Project+"/services/"+id)
}

func switchServices(c *sim.Call, ids []string, state string) {
	for _, id := range ids {
		if service := findService(c, id).Clone(); service.Data.Str("state") != state {
			service.Data["state"] = state
			c.Save(service)
		}
	}
}

// enableServices enables all or none.
func enableServices(c *sim.Call, ids []string) (sim.Object, error) {
	if len(ids) == 0 || len(ids) > 20 {
		return nil, sim.Invalid("A request must enable between 1 and 20 services, not %d.", len(ids))
	}
	for _, id := range ids {
		if findService(c, id) == nil {
			return nil, unknownService(id)
		}
	}
	return c.Commit(findService(c, ids[0]), func() (sim.Object, error) {
		for _, id := range ids {
			switchServices(c, append([]string{id}, serviceNeeds[id]...), "ENABLED")
		}
		return sim.Object{}, nil
	})
}

func disableService(c *sim.Call) (sim.Object, error) {
	service, err := c.Target()
	if err != nil {
		return nil, err
	}
	if service.Data.Str("state") != "ENABLED" {
		return nil, sim.Precondition("The service %s is not enabled.", service.ID())
	}
	var dependents []string
	for _, other := range c.Under("serviceusage", service.Parent()+"/services/") {
		if other.Data.Str("state") == "ENABLED" && slices.Contains(serviceNeeds[other.ID()], service.ID()) {
			dependents = append(dependents, other.ID())
		}
	}
	if len(dependents) > 0 && !c.Body.Bool("disableDependentServices") {
		return nil, sim.Precondition("The service %s is depended on by the following active service(s): %s.", service.ID(), strings.Join(dependents, ", "))
	}
	return c.Commit(service, func() (sim.Object, error) {
		switchServices(c, append(dependents, service.ID()), "DISABLED")
		return sim.Object{}, nil
	})
}
