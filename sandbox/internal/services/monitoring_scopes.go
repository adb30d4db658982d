package services

import (
	"path"
	"slices"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// Every project has a metrics scope, which starts with that project in it. Both
// are always named by number.
func init() {
	const scopes = "locations.global.metricsScopes"
	sim.Register(sim.Collection{
		API: "monitoring/v1", Name: scopes,
		Implicit: func(c *sim.Call, id string) sim.Object {
			return sim.Object{"monitoredProjects": []any{monitoredProjectOf(c, id, id)}}
		},
		Render: func(c *sim.Call, r *sim.Resource, view sim.Object) {
			view["name"] = metricsScopes + c.ProjectNumber(r.ID())
		},
	})
	sim.Handle("monitoring/v1", scopes+".projects.create", func(c *sim.Call) (sim.Object, error) {
		return editMetricsScope(c, path.Dir(c.Name), c.Body.Str("name"), true)
	})
	sim.Handle("monitoring/v1", scopes+".projects.delete", func(c *sim.Call) (sim.Object, error) {
		return editMetricsScope(c, path.Dir(path.Dir(c.Name)), c.Name, false)
	})
}

const metricsScopes = "locations/global/metricsScopes/"

func monitoredProjectOf(c *sim.Call, scope, project string) sim.Object {
	return sim.Object{"name": metricsScopes + c.ProjectNumber(scope) + "/projects/" + c.ProjectNumber(project), "createTime": sim.Now()}
}

func editMetricsScope(c *sim.Call, scope, name string, add bool) (sim.Object, error) {
	if matches, _ := path.Match(metricsScopes+"*/projects/*", name); !matches {
		return nil, sim.Invalid("%q is not the name of a monitored project.", name)
	}
	c.Name = scope
	return c.Update(func(r *sim.Resource) error {
		project := monitoredProjectOf(c, r.ID(), path.Base(name))
		list := r.Data.List("monitoredProjects")
		i := slices.IndexFunc(r.Data.Objects("monitoredProjects"), func(o sim.Object) bool { return o["name"] == project["name"] })
		switch {
		case add && i >= 0:
			return sim.Exists("The project is already monitored by %s.", scope)
		case add:
			list = append(list, project)
		case i < 0:
			return sim.NotFound("The project is not monitored by %s.", scope)
		case i == 0:
			return sim.Invalid("The scoping project cannot be removed from its own metrics scope.")
		default:
			list = slices.Delete(list, i, i+1)
		}
		r.Data["monitoredProjects"] = list
		return nil
	})
}
