package services

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const sqlRoot = "https://sqladmin.googleapis.com/sql/v1beta4/"

func init() {
	sim.Register(sim.Collection{
		API: "sqladmin/v1beta4", Name: "instances",
		Asset: "sqladmin.googleapis.com/Instance", AssetName: "//cloudsql.googleapis.com/{name}",
		IDPattern: `[a-z]([-a-z0-9]{0,96}[a-z0-9])?`,
		Required:  []string{"settings.tier"},
		Immutable: []string{"region", "masterInstanceName", "instanceType", "diskEncryptionConfiguration", "settings.dataDiskType", "settings.collation", "settings.timeZone"},
		Output:    []string{"state", "ipAddresses", "serverCaCert", "serviceAccountEmailAddress", "connectionName", "selfLink", "replicaNames"},
		InputOnly: []string{"rootPassword", "replicaConfiguration.mysqlReplicaConfiguration"},
		Refs:      []sim.Ref{{Field: "settings.ipConfiguration.privateNetwork", Service: "compute"}},
		Defaults: sim.Object{
			"kind": "sql#instance", "backendType": "SECOND_GEN", "state": "RUNNABLE", "region": "us-central1", "databaseVersion": "MYSQL_8_0",

			"settings.kind": "sql#settings", "settings.activationPolicy": "ALWAYS", "settings.availabilityType": "ZONAL",
			"settings.connectorEnforcement": "NOT_REQUIRED", "settings.pricingPlan": "PER_USE", "settings.replicationType": "SYNCHRONOUS",
			"settings.dataDiskSizeGb": "10", "settings.dataDiskType": "PD_SSD", "settings.deletionProtectionEnabled": false,
			"settings.storageAutoResize": true, "settings.storageAutoResizeLimit": "0",

			"settings.backupConfiguration.kind": "sql#backupConfiguration", "settings.backupConfiguration.enabled": false,
			"settings.backupConfiguration.startTime": "12:00", "settings.backupConfiguration.transactionLogRetentionDays": 7,
			"settings.backupConfiguration.backupRetentionSettings.retainedBackups": 7,
			"settings.backupConfiguration.backupRetentionSettings.retentionUnit":   "COUNT",

			"settings.ipConfiguration.ipv4Enabled": true, "settings.ipConfiguration.authorizedNetworks?.kind": "sql#aclEntry",
			"settings.insightsConfig?.queryPlansPerMinute": 5, "settings.maintenanceWindow?.kind": "sql#maintenanceWindow",
			"settings.locationPreference.kind": "sql#locationPreference",
		},
		Prepare: prepareSQLInstance,
		Saved:   addSQLAdministrator,
		Render: func(c *sim.Call, r *sim.Resource, view sim.Object) {
			if replicas := sqlReplicasOf(c, r); replicas != nil {
				view.Set("replicaNames", replicas)
			}
		},
		CanDelete: canDeleteSQLInstance,
		Missing: func(*sim.Call, string) error {
			return sim.NotFound("The Cloud SQL instance does not exist.").Because("instanceDoesNotExist")
		},
		Verbs: map[string]sim.Handler{
			"patch": whenSQLIdle(updateSQLInstance), "update": whenSQLIdle(updateSQLInstance), "delete": whenSQLIdle(sim.Delete),
			"clone": whenSQLIdle(cloneSQLInstance),
			"promoteReplica": whenSQLIdle(sim.Edit(func(_ *sim.Call, data sim.Object) error {
				data.Merge(sim.Object{"masterInstanceName": nil, "instanceType": "CLOUD_SQL_INSTANCE"})
				return nil
			})),
		},
	})
}

// sqlInstanceIn is the instance that a name is, or is under.
func sqlInstanceIn(name string) string { return strings.Join(strings.Split(name, "/")[:4], "/") }

// whenSQLIdle allows an instance one operation at a time, its databases' and users' included.
func whenSQLIdle(handler sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		if c.Busy(sqlInstanceIn(c.Name)) {
			return nil, sim.Errorf(http.StatusConflict, "Operation failed because another operation was already in progress.").Because("operationInProgress")
		}
		return handler(c)
	}
}

func sqlEngine(instance sim.Object) string {
	engine, _, _ := strings.Cut(instance.Str("databaseVersion"), "_")
	return engine
}

func sqlIsStopped(instance sim.Object) bool {
	return instance.Str("settings.activationPolicy") == "NEVER"
}

func updateSQLInstance(c *sim.Call) (sim.Object, error) {
	r, err := c.Target()
	if err != nil {
		return nil, err
	}
	changes := func(field string) bool { return c.Body.Has(field) && !sim.Equal(c.Body.Get(field), r.Data.Get(field)) }
	switch {
	case c.Verb() == "update" && !c.Body.Has("settings.settingsVersion"):
		return nil, sim.Invalid("Missing parameter: settingsVersion.").Because("required")
	case changes("settings.settingsVersion"):
		return nil, c.Stale("settingsVersion").Because("staleData")
	case (changes("databaseVersion") || changes("maintenanceVersion")) && len(c.Body) > 1:
		return nil, sim.Invalid("Upgrading an instance and changing other fields at the same time is not allowed.")
	case changes("settings.edition") && c.Verb() == "update":
		return nil, sim.Invalid("The edition can be changed only with a patch.")
	case sqlIsStopped(r.Data) && (changes("databaseVersion") || changes("maintenanceVersion") || changes("settings.edition")):
		return nil, sim.Invalid("Invalid request since instance is not running.")
	}
	return sim.Patch(c)
}

func cloneSQLInstance(c *sim.Call) (sim.Object, error) {
	source, err := c.Target()
	if err != nil {
		return nil, err
	}
	asked, backups := c.Body.Obj("cloneContext"), source.Data.Obj("settings.backupConfiguration")
	if asked.Has("pointInTime") && !backups.Bool("pointInTimeRecoveryEnabled") && !backups.Bool("binaryLogEnabled") {
		return nil, sim.Invalid("Point-in-time recovery is not enabled on the source instance.")
	}
	data := sim.Object{"settings": source.Data["settings"], "region": source.Data["region"], "databaseVersion": source.Data["databaseVersion"]}.Clone()
	if zone := asked.Str("preferredZone"); zone != "" {
		data.Set("settings.locationPreference.zone", zone)
	}
	clone := c.New(c.Service, path.Dir(source.Name)+"/"+asked.Str("destinationInstanceName"), data)
	clone.Private["source"] = source.Name
	return c.Insert(clone)
}

// addSQLAdministrator gives a new instance its engine's first user, or those of its source.
func addSQLAdministrator(c *sim.Call, old, next *sim.Resource) {
	if old != nil {
		return
	}
	if source := cmp.Or(next.Private.Str("source"), sqlPrimaryOf(next)); source != "" {
		for _, child := range c.Under(c.Service, source+"/") {
			c.Put(c.Service, next.Name+strings.TrimPrefix(child.Name, source), child.Data)
		}
		return
	}
	user := map[string]sim.Object{"MYSQL": {"name": "root", "host": "%"}, "POSTGRES": {"name": "postgres"}, "SQLSERVER": {"name": "sqlserver"}}[sqlEngine(next.Data)]
	c.Put(c.Service, next.Name+"/users/"+sqlUserID(user.Str("name"), user.Str("host")), user)
}

// sqlPrimaryOf is the name of the instance that r replicates, or "".
func sqlPrimaryOf(r *sim.Resource) string {
	project, id, found := strings.Cut(r.Data.Str("masterInstanceName"), ":")
	if !found {
		return ""
	}
	return "projects/" + project + "/instances/" + id
}

func sqlReplicasOf(c *sim.Call, r *sim.Resource) (ids []string) {
	for _, other := range c.Under(c.Service, path.Dir(r.Name)+"/") {
		if sqlPrimaryOf(other) == r.Name {
			ids = append(ids, other.ID())
		}
	}
	slices.Sort(ids)
	return ids
}

func canDeleteSQLInstance(c *sim.Call, r *sim.Resource) error {
	switch {
	case r.Data.Bool("settings.deletionProtectionEnabled"):
		return sim.Invalid("The instance is protected. Please disable the deletion protection and try again.").Because("protectedInstance")
	case sqlReplicasOf(c, r) != nil:
		return sim.Invalid("The requested operation is not valid for a replication master instance.").Because("invalidOperation")
	}
	return nil
}
