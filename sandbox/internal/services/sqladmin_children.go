package services

import (
	"cmp"
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	write := func(handler sim.Handler) sim.Handler { return whenSQLRunning(whenSQLIdle(handler)) }
	sim.Register(sim.Collection{
		API: "sqladmin/v1beta4", Name: "databases",
		AuditName: "{parent}", GoesWithParent: true,
		Defaults: sim.Object{"kind": "sql#database"},
		Prepare:  prepareSQLDatabase,
		Verbs: map[string]sim.Handler{
			"get": whenSQLRunning(sim.Get), "list": whenSQLRunning(sim.List),
			"insert": write(sim.Create), "patch": write(sim.Patch), "update": write(sim.Patch), "delete": write(sim.Delete),
		},
	})
	sim.Register(sim.Collection{
		API: "sqladmin/v1beta4", Name: "users",
		AuditName: "{parent}", NameField: "{data.name}", GoesWithParent: true,
		Required:  []string{"name"},
		InputOnly: []string{"password"},
		Defaults:  sim.Object{"kind": "sql#user", "host": "", "passwordPolicy.status": sim.Object{}},
		ID:        func(_ *sim.Call, data sim.Object) string { return sqlUserID(data.Str("name"), data.Str("host")) },
		Missing:   func(*sim.Call, string) error { return sqlNotAuthorized() },
		Verbs: map[string]sim.Handler{
			"get": whenSQLRunning(onSQLUser(sim.Get)), "list": whenSQLRunning(sim.List),
			"insert": write(insertSQLUser), "update": write(onSQLUser(sim.Edit(updateSQLUser))), "delete": write(onSQLUser(sim.Delete)),
		},
	})
}

func sqlNotAuthorized() error {
	return sim.Denied("The client is not authorized to make this request.").Because("notAuthorized")
}

func whenSQLRunning(handler sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		switch instance := c.Find(c.Service, sqlInstanceIn(c.Name)); {
		case instance == nil:
			return nil, sqlNotAuthorized()
		case sqlIsStopped(instance.Data):
			return nil, sim.Invalid("Invalid request: Invalid request since instance is not running.")
		}
		return handler(c)
	}
}

func prepareSQLDatabase(c *sim.Call, _, next *sim.Resource) error {
	data, instance := next.Data, c.Find(c.Service, next.Parent())
	data.Merge(sim.Object{"project": next.Project, "instance": instance.ID(), "selfLink": sqlRoot + next.Name})
	if sqlEngine(instance.Data) != "MYSQL" {
		data.Default("charset", "UTF8")
		data.Default("collation", "en_US.UTF8")
		return nil
	}
	data.Default("charset", "utf8")
	data.Default("collation", data.Str("charset")+"_general_ci")
	if sqlMajorVersion(instance.Data) >= 8 {
		for _, field := range []string{"charset", "collation"} {
			if name := data.Str(field); name == "utf8" || strings.HasPrefix(name, "utf8_") {
				data.Set(field, strings.Replace(name, "utf8", "utf8mb3", 1))
			}
		}
	}
	if !strings.HasPrefix(data.Str("collation"), data.Str("charset")+"_") {
		return sim.Invalid("Invalid request: collation %s is not valid for character set %s.", data.Str("collation"), data.Str("charset"))
	}
	return nil
}

// sqlUserID tells users by name and host. An empty host is any host.
func sqlUserID(name, host string) string { return sim.EscapeID(name + " " + cmp.Or(host, "%")) }

// onSQLUser aims a call at the user that its parameters name.
func onSQLUser(handler sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		c.Name = sqlInstanceIn(c.Name) + "/users/" + sqlUserID(cmp.Or(c.Query.Get("name"), path.Base(c.Name)), c.Query.Get("host"))
		return handler(c)
	}
}

func insertSQLUser(c *sim.Call) (sim.Object, error) {
	instance, user := c.Find(c.Service, sqlInstanceIn(c.Name)), c.Body
	engine, isIAM := sqlEngine(instance.Data), strings.HasPrefix(user.Str("type"), "CLOUD_IAM")
	switch {
	case isIAM && user.Has("password"):
		return nil, sim.Invalid("Invalid request: a Cloud IAM user cannot have a password.")
	case !isIAM && engine != "MYSQL" && user.Str("password") == "":
		return nil, sim.Invalid("Invalid request: Missing user password.")
	case !isIAM:
		user.Delete("type")
	case engine == "MYSQL":
		local, _, _ := strings.Cut(user.Str("name"), "@")
		user.Merge(sim.Object{"name": local, "iamEmail": user.Str("name"), "host": "%"})
	}
	if engine == "SQLSERVER" {
		user.Default("sqlserverUserDetails.serverRoles", []string{"CustomerDbRootRole"})
	}
	user.Merge(sim.Object{"project": instance.Project, "instance": instance.ID()})
	return sim.Create(c)
}

func updateSQLUser(c *sim.Call, data sim.Object) error {
	for _, field := range []string{"password", "passwordPolicy"} {
		if c.Body.Has(field) {
			data.Set(field, c.Body[field])
		}
	}
	return nil
}
