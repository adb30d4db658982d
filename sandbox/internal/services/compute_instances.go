package services

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	verbs := map[string]sim.Handler{
		"insert": insertInstance,
		"update": updateInstance,

		"stop":                   sim.SetField("status", "TERMINATED"),
		"start":                  sim.Edit(startInstance),
		"startWithEncryptionKey": sim.Edit(startInstance),
		"suspend":                sim.SetField("status", "SUSPENDED"),
		"resume":                 sim.SetField("status", "RUNNING"),

		"setMachineType":               whileStopped(func(c *sim.Call, data sim.Object) { data.Set("machineType", c.Body["machineType"]) }),
		"setMinCpuPlatform":            whileStopped(func(c *sim.Call, data sim.Object) { data.Set("minCpuPlatform", c.Body["minCpuPlatform"]) }),
		"setScheduling":                whileStopped(func(c *sim.Call, data sim.Object) { data.Set("scheduling", c.Body) }),
		"updateDisplayDevice":          whileStopped(func(c *sim.Call, data sim.Object) { data.Merge(sim.Object{"displayDevice": c.Body}.Clone()) }),
		"updateShieldedInstanceConfig": whileStopped(func(c *sim.Call, data sim.Object) { data.Merge(sim.Object{"shieldedInstanceConfig": c.Body}.Clone()) }),
		"setServiceAccount": whileStopped(func(c *sim.Call, data sim.Object) {
			if data.Delete("serviceAccounts"); len(c.Body) > 0 {
				data.Set("serviceAccounts", []any{c.Body})
			}
		}),
		"setDeletionProtection": sim.Edit(func(c *sim.Call, data sim.Object) error {
			data["deletionProtection"] = c.Query.Get("deletionProtection") != "false"
			return nil
		}),
		"addResourcePolicies":    sim.Edit(addResourcePolicies),
		"removeResourcePolicies": sim.Edit(removeResourcePolicies),
		"attachDisk":             sim.Edit(attachInstanceDisk),
		"detachDisk":             sim.Edit(detachInstanceDisk),
	}
	maps.Copy(verbs, instanceInterfaceVerbs)
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "instances",
		Asset: "compute.googleapis.com/Instance", AssetLacks: []string{"metadata.items"},
		NeedsFingerprint: true,
		Required:         []string{"machineType", "disks", "networkInterfaces"},
		Immutable:        []string{"hostname", "confidentialInstanceConfig"},
		// An update sends these back, and they stay as they are.
		Writable: []string{"disks.index", "networkInterfaces.name"},
		Defaults: sim.Object{
			"status": "RUNNING", "cpuPlatform": "Intel Broadwell", "canIpForward": false, "deletionProtection": false, "startRestricted": false,
			"shieldedInstanceConfig.enableSecureBoot": false, "shieldedInstanceConfig.enableVtpm": true, "shieldedInstanceConfig.enableIntegrityMonitoring": true,
		},
		Refs: []sim.Ref{
			{Field: "disks.source"}, {Field: "resourcePolicies"}, {Field: "networkInterfaces.network"}, {Field: "networkInterfaces.subnetwork"},
		},
		Prepare: prepareInstance,
		Saved: func(c *sim.Call, old, next *sim.Resource) {
			announceDiskUsers(c, old, next)
			makeInstanceDisks(c, next)
		},
		CanDelete: func(_ *sim.Call, r *sim.Resource) error {
			if r.Data.Bool("deletionProtection") {
				return sim.Invalid("Invalid resource usage: 'Resource cannot be deleted if it's protected against deletion.'.")
			}
			return nil
		},
		Deleted: func(c *sim.Call, r *sim.Resource) {
			for _, attached := range r.Data.Objects("disks") {
				if disk := c.Find("compute", sim.NameIn(attached.Str("source"))); disk != nil && attached.Bool("autoDelete") {
					c.Drop(disk)
				}
			}
			announceDiskUsers(c, r, nil)
			leaveInstanceGroups(c, r)
		},
		Verbs: verbs,
	})
}

// insertInstance takes from a template each top-level field that the request lacks.
func insertInstance(c *sim.Call) (sim.Object, error) {
	if link := c.Query.Get("sourceInstanceTemplate"); link != "" {
		template := c.Find("compute", sim.NameIn(link))
		if template == nil {
			return nil, sim.NotFound("The resource '%s' was not found", link)
		}
		properties := template.Data.Obj("properties").Clone()
		properties["machineType"] = "machineTypes/" + properties.Str("machineType")
		properties.Rewrite("guestAccelerators.acceleratorType", func(name any) any { return fmt.Sprint("acceleratorTypes/", name) })
		maps.Copy(properties, c.Body)
		c.Body = properties
	}
	return sim.Create(c)
}

func updateInstance(c *sim.Call) (sim.Object, error) {
	r, err := c.Target()
	if err != nil {
		return nil, err
	}
	restarts := slices.ContainsFunc([]string{"advancedMachineFeatures", "machineType", "serviceAccounts", "scheduling"}, func(field string) bool {
		return !sim.Equal(r.Data[field], c.Body[field])
	})
	if restarts && r.Data.Str("status") != "TERMINATED" && c.Query.Get("mostDisruptiveAllowedAction") != "RESTART" {
		return nil, sim.Invalid("The update needs the action RESTART, which is more disruptive than is allowed.")
	}
	return sim.Patch(c)
}

func whileStopped(change func(c *sim.Call, data sim.Object)) sim.Handler {
	return sim.Edit(func(c *sim.Call, data sim.Object) error {
		if data.Str("status") != "TERMINATED" {
			return sim.Invalid("The resource '%s' is not ready: it must be stopped.", c.Name).Because("resourceNotReady")
		}
		change(c, data)
		return nil
	})
}

// startInstance wants the key of each disk that a customer's key protects.
func startInstance(c *sim.Call, data sim.Object) error {
	for _, disk := range data.Objects("disks") {
		unlocks := func(given sim.Object) bool {
			key := given.Obj("diskEncryptionKey").Clone()
			return sealDiskKey(key) == nil && sim.NameIn(given.Str("source")) == sim.NameIn(disk.Str("source")) && key.Str("sha256") == disk.Str("diskEncryptionKey.sha256")
		}
		if disk.Has("diskEncryptionKey.sha256") && !slices.ContainsFunc(c.Body.Objects("disks"), unlocks) {
			return sim.Invalid("The disk '%s' is protected with a customer-supplied key, which was not provided.", disk.Str("source"))
		}
	}
	data["status"] = "RUNNING"
	return nil
}

// completeMachine fills in what an instance and a template's properties have alike.
func completeMachine(data sim.Object) error {
	transient := data.Bool("scheduling.preemptible") || data.Str("scheduling.provisioningModel") == "SPOT"
	data.Default("scheduling.preemptible", transient)
	data.Default("scheduling.automaticRestart", !transient)
	data.Default("scheduling.onHostMaintenance", map[bool]string{true: "TERMINATE", false: "MIGRATE"}[transient])
	data.Default("scheduling.provisioningModel", "STANDARD")
	if transient && data.Bool("scheduling.automaticRestart") {
		return sim.Invalid("Invalid value for field 'scheduling.automaticRestart': a preemptible instance cannot restart automatically.")
	}
	data.Set("metadata.fingerprint", sim.Fingerprint(data.Get("metadata.items")))
	for _, account := range data.Objects("serviceAccounts") {
		for _, scope := range account.Strings("scopes") {
			if !strings.HasPrefix(scope, "https://") && scope != "openid" {
				return sim.Invalid("One or more of the service account scopes are invalid: '%s'", scope)
			}
		}
	}
	disks := data.Objects("disks")
	for i, disk := range disks {
		disk["index"] = i
		for field, value := range (sim.Object{"type": "PERSISTENT", "mode": "READ_WRITE", "boot": false, "autoDelete": false}) {
			disk.Default(field, value)
		}
		for n := i; !disk.Has("deviceName"); n++ {
			name := fmt.Sprint("persistent-disk-", n)
			if !slices.ContainsFunc(disks, func(other sim.Object) bool { return other.Str("deviceName") == name }) {
				disk["deviceName"] = name
			}
		}
		if disk.Bool("boot") != (i == 0) {
			return sim.Invalid("Invalid value for field 'disks[%d]': the boot disk must be the first, and the only one.", i)
		}
	}
	return nil
}

func prepareInstance(c *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if err := cmp.Or(completeMachine(data), placedLink(next, data, "machineType", "machineTypes")); err != nil {
		return err
	}
	if _, name, _ := strings.Cut(data.Str("machineType"), "/machineTypes/"); !strings.Contains(name, "-") {
		return sim.Invalid("Invalid value for field 'resource.machineType': machine type with name '%s' does not exist.", name)
	}
	data.Set("tags.fingerprint", sim.Fingerprint(data.Get("tags.items")))
	if strings.EqualFold(data.Str("minCpuPlatform"), "Automatic") {
		data.Delete("minCpuPlatform")
	}
	for _, account := range data.Objects("serviceAccounts") {
		if account.Str("email") == "default" {
			account["email"] = c.ProjectNumber(next.Project) + "-compute@developer.gserviceaccount.com"
		}
	}
	for _, accelerator := range data.Objects("guestAccelerators") {
		if err := placedLink(next, accelerator, "acceleratorType", "acceleratorTypes"); err != nil {
			return err
		}
	}
	for _, disk := range data.Objects("disks") {
		if err := prepareAttachedDisk(c, next, disk); err != nil {
			return err
		}
	}
	return prepareInstanceInterfaces(c, next)
}

func prepareAttachedDisk(c *sim.Call, instance *sim.Resource, attached sim.Object) error {
	attached.Default("interface", "SCSI")
	if err := sealDiskKey(attached.Obj("diskEncryptionKey")); err != nil {
		return err
	}
	if attached.Has("initializeParams.diskType") {
		if err := placedLink(instance, attached, "initializeParams.diskType", "diskTypes"); err != nil {
			return err
		}
	}
	switch disk := c.Find("compute", sim.NameIn(attached.Str("source"))); {
	case attached.Str("type") == "SCRATCH":
		attached.Default("diskSizeGb", "375")
	case disk != nil:
		if disk.Data.Str("diskEncryptionKey.sha256") != attached.Str("diskEncryptionKey.sha256") {
			return sim.Invalid("The customer-supplied key given for '%s' is not the one that protects it.", disk.Name)
		}
		attached.Set("diskEncryptionKey", disk.Data["diskEncryptionKey"])
		attached["diskSizeGb"] = disk.Data["sizeGb"]
	case !attached.Has("initializeParams"):
		return sim.Invalid("Invalid value for field 'resource.disks': a source or initializeParams is required.")
	default:
		return inheritFromImage(c, attached.Obj("initializeParams").Clone(), "diskSizeGb")
	}
	return nil
}

// makeInstanceDisks creates the disks that an instance has asked for with initializeParams.
func makeInstanceDisks(c *sim.Call, saved *sim.Resource) {
	instance, made := saved.Clone(), false
	for i, attached := range instance.Data.Objects("disks") {
		params := attached.Obj("initializeParams")
		if attached.Has("source") || attached.Str("type") == "SCRATCH" {
			continue
		}
		id := cmp.Or(params.Str("diskName"), strings.TrimSuffix(fmt.Sprint(instance.ID(), "-", i), "-0"))
		disk := c.New("compute", computePlace(instance)+"/disks/"+id, sim.Object{
			"sourceImage": params["sourceImage"], "sizeGb": params["diskSizeGb"], "type": params["diskType"],
			"labels": params["labels"], "diskEncryptionKey": attached["diskEncryptionKey"],
		})
		_ = prepareDisk(c, nil, disk) // prepareAttachedDisk has checked it
		c.Save(disk)
		attached["source"], attached["diskSizeGb"], made = sim.SelfLink(disk.Name), disk.Data["sizeGb"], true
		attached.Delete("initializeParams")
	}
	if made {
		c.Save(instance)
	}
}

// announceDiskUsers tells the feeds of the disks that an instance has begun or ceased to use.
func announceDiskUsers(c *sim.Call, old, next *sim.Resource) {
	sources := func(instance *sim.Resource) (links []any) {
		if instance != nil {
			for _, disk := range instance.Data.Objects("disks") {
				links = append(links, disk.Str("source"))
			}
		}
		return links
	}
	before, after := sources(old), sources(next)
	for _, link := range slices.Concat(withoutComputeItems(before, after), withoutComputeItems(after, before)) {
		if disk := c.Find("compute", sim.NameIn(fmt.Sprint(link))); disk != nil {
			c.Save(disk.Clone())
		}
	}
}

func attachInstanceDisk(c *sim.Call, data sim.Object) error {
	for _, disk := range data.Objects("disks") {
		if disk.Str("deviceName") == c.Body.Str("deviceName") || sim.NameIn(disk.Str("source")) == sim.NameIn(c.Body.Str("source")) {
			return sim.Invalid("The disk or the device name is already in use by '%s'.", c.Name)
		}
	}
	data.Set("disks", append(data.List("disks"), c.Body))
	return nil
}

func detachInstanceDisk(c *sim.Call, data sim.Object) error {
	i := slices.IndexFunc(data.Objects("disks"), func(disk sim.Object) bool { return disk.Str("deviceName") == c.Query.Get("deviceName") })
	if i <= 0 {
		return sim.Invalid("No attached disk that can be detached has the device name '%s'.", c.Query.Get("deviceName"))
	}
	data.Set("disks", slices.Delete(data.List("disks"), i, i+1))
	return nil
}
