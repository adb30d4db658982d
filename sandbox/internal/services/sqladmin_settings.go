package services

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func prepareSQLInstance(c *sim.Call, old, next *sim.Resource) error {
	data, before := next.Data, sim.Object{}
	if old != nil {
		before = old.Data
	}
	if err := cmp.Or(settleSQLRole(c, old, next), settleSQLEdition(data), settleSQLEncryption(before, data), checkSQLChange(before, data)); err != nil {
		return err
	}
	if old == nil && sqlEngine(data) == "SQLSERVER" && !data.Has("rootPassword") && !next.Private.Has("source") && !data.Has("masterInstanceName") {
		return sim.Invalid("Invalid request: a SQL Server instance needs a root password.")
	}
	data.Delete("rootPassword")
	data.Set("settings.settingsVersion", strconv.FormatInt(before.Int("settings.settingsVersion")+1, 10))
	slices.SortFunc(data.List("settings.databaseFlags"), func(a, b any) int {
		return cmp.Compare(sim.Object{"flag": a}.Str("flag.name"), sim.Object{"flag": b}.Str("flag.name"))
	})
	if data.Str("databaseVersion") != before.Str("databaseVersion") {
		data.Set("databaseInstalledVersion", data.Str("databaseVersion"))
		if old != nil || !data.Has("maintenanceVersion") {
			data.Set("maintenanceVersion", data.Str("databaseVersion")+".R20250302.00_19")
		}
	}
	describeSQLInstance(c, next)
	return nil
}

func settleSQLRole(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if !data.Has("masterInstanceName") {
		data.Default("instanceType", "CLOUD_SQL_INSTANCE")
		return nil
	}
	if !strings.Contains(data.Str("masterInstanceName"), ":") {
		data.Set("masterInstanceName", next.Project+":"+data.Str("masterInstanceName"))
	}
	data.Set("instanceType", "READ_REPLICA_INSTANCE")
	switch primary := c.Find(c.Service, sqlPrimaryOf(next)); {
	case old != nil:
	case primary == nil:
		return sim.NotFound("The Cloud SQL instance does not exist.").Because("instanceDoesNotExist")
	case sqlEngine(primary.Data) == "MYSQL" && !primary.Data.Bool("settings.backupConfiguration.binaryLogEnabled"):
		return sim.Invalid("Invalid request: the primary instance must have binary logging enabled.")
	}
	return nil
}

var sqlVersionNumber = regexp.MustCompile(`\d+`)

func sqlMajorVersion(instance sim.Object) int {
	major, _ := strconv.Atoi(sqlVersionNumber.FindString(instance.Str("databaseVersion"))) // 0 if there is none
	return major
}

func settleSQLEdition(data sim.Object) error {
	if sqlEngine(data) == "POSTGRES" && sqlMajorVersion(data) >= 16 {
		data.Default("settings.edition", "ENTERPRISE_PLUS")
	}
	// Other instances report no edition unless they were given one.
	isPlus, tier := data.Str("settings.edition") == "ENTERPRISE_PLUS", data.Str("settings.tier")
	switch isPlusTier := strings.Contains(tier, "-optimized-") || strings.HasPrefix(tier, "db-c4a-"); {
	case isPlus != isPlusTier:
		return sim.Invalid("Invalid request: Invalid Tier (%s) for (%s) Edition.", tier, cmp.Or(data.Str("settings.edition"), "ENTERPRISE"))
	case !isPlus && data.Bool("settings.dataCacheConfig.dataCacheEnabled"):
		return sim.Invalid("Invalid request: only ENTERPRISE_PLUS has a data cache.")
	}
	return nil
}

// settleSQLEncryption keeps sslMode and the older requireSsl in step.
func settleSQLEncryption(before, data sim.Object) error {
	const mode, required = "settings.ipConfiguration.sslMode", "settings.ipConfiguration.requireSsl"
	strict := "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"
	if sqlEngine(data) == "SQLSERVER" {
		strict = "ENCRYPTED_ONLY"
	}
	newMode, newFlag := data.Has(mode) && data.Get(mode) != before.Get(mode), data.Has(required) && data.Get(required) != before.Get(required)
	switch {
	case newMode && newFlag && data.Bool(required) != (data.Str(mode) == strict):
		return sim.Invalid("Invalid request: sslMode %s contradicts requireSsl.", data.Str(mode))
	case newMode:
	case data.Bool(required):
		data.Set(mode, strict)
	case newFlag || !data.Has(mode):
		data.Set(mode, "ALLOW_UNENCRYPTED_AND_ENCRYPTED")
	}
	data.Set(required, data.Str(mode) == strict)
	return nil
}

func checkSQLChange(before, data sim.Object) error {
	ip := data.Obj("settings.ipConfiguration")
	switch {
	case !ip.Bool("ipv4Enabled") && !ip.Has("privateNetwork") && !ip.Bool("pscConfig.pscEnabled"):
		return sim.Invalid("Invalid request: At least one of Public IP or Private IP or PSC connectivity must be enabled.")
	case len(before) == 0:
	case before.Has("settings.ipConfiguration.privateNetwork") && !ip.Has("privateNetwork"):
		return sim.Invalid("Invalid request: the private network cannot be removed.")
	case data.Int("settings.dataDiskSizeGb") < before.Int("settings.dataDiskSizeGb"):
		return sim.Invalid("Invalid request: The disk size cannot decrease.")
	case sqlEngine(data) != sqlEngine(before) || sqlMajorVersion(data) < sqlMajorVersion(before):
		return sim.Invalid("Invalid request: %s cannot be upgraded to %s.", before.Str("databaseVersion"), data.Str("databaseVersion"))
	}
	return nil
}

// describeSQLInstance fills in what the API reports.
func describeSQLInstance(c *sim.Call, r *sim.Resource) {
	data, region := r.Data, r.Data.Str("region")
	data.Default("settings.locationPreference.zone", region+"-b")
	var addresses []sim.Object
	if data.Bool("settings.ipConfiguration.ipv4Enabled") {
		addresses = append(addresses, sim.Object{"type": "PRIMARY", "ipAddress": "203.0.113.20"})
	}
	if data.Has("settings.ipConfiguration.privateNetwork") {
		addresses = append(addresses, sim.Object{"type": "PRIVATE", "ipAddress": "10.200.0.3"})
	}
	data.Merge(sim.Object{
		"project": r.Project, "selfLink": sqlRoot + r.Name, "connectionName": r.Project + ":" + region + ":" + r.ID(),
		"gceZone": data.Str("settings.locationPreference.zone"), "ipAddresses": addresses,
		"serviceAccountEmailAddress": "p" + c.ProjectNumber(r.Project) + "-sandbox@gcp-sa-cloud-sql.iam.gserviceaccount.com",
		"serverCaCert": sim.Object{
			"kind": "sql#sslCert", "instance": r.ID(), "commonName": "Sandbox Server CA", "createTime": data.Str("createTime"),
			"cert": "-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----\n",
		},
	})
}
