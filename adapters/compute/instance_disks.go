package compute

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// The API has one list of disks, and a manifest a field for each role. These are
// their keys in Want, and in Live once it has been through splitInstanceDisks.
const (
	bootDiskRole     = "bootDisk"
	attachedDiskRole = "attachedDisk"
	scratchDiskRole  = "scratchDisk"
)

var instanceDiskFields = driver.Join(persistentDiskFields(bootDiskRole), persistentDiskFields(attachedDiskRole), driver.Fields{
	"bootDisk":            {Virtual: true, Immutable: true},
	"bootDisk.autoDelete": {Type: driver.Boolean},

	"bootDisk.initializeParams":                     {WriteOnly: true},
	"bootDisk.initializeParams.labels":              {Type: driver.Anything},
	"bootDisk.initializeParams.resourceManagerTags": {Type: driver.Anything},
	"bootDisk.initializeParams.size":                {To: "diskSizeGb", Type: driver.Integer},
	"bootDisk.initializeParams.type":                {To: "diskType"},
	"bootDisk.initializeParams.sourceImageRef":      sourceImageRef("sourceImage"),

	"attachedDisk":               {Virtual: true, Type: driver.List, KeyedBy: "source", UpdatedBy: "disks"},
	"attachedDisk.sourceDiskRef": {To: "source", Ref: "ComputeDisk", Required: true},

	"scratchDisk":           {Virtual: true, Type: driver.List, Immutable: true},
	"scratchDisk.interface": {Required: true},
	"scratchDisk.size":      {To: "diskSizeGb", Type: driver.Integer, Computed: true},
})

func persistentDiskFields(role string) driver.Fields {
	key := kmsKeyRef("diskEncryptionKey.kmsKeyName")
	key.Computed, key.Immutable = true, false // a disk brings its key along
	return driver.Fields{
		role + ".sourceDiskRef":           {To: "source", Ref: "ComputeDisk"},
		role + ".deviceName":              {Computed: true},
		role + ".mode":                    {Default: "READ_WRITE"},
		role + ".kmsKeyRef":               key,
		role + ".diskEncryptionKeyRaw":    {To: "diskEncryptionKey.rawKey", Secret: true, CreateOnly: true, Immutable: true},
		role + ".diskEncryptionKeySha256": {Inert: driver.ReportedOnly},
	}
}

// splitInstanceDisks returns the disks of an instance or of a template's properties by role.
func splitInstanceDisks(machine driver.JSON) driver.JSON {
	roles := driver.JSON{}
	for _, disk := range driver.Items(machine, "disks") {
		role := attachedDiskRole
		if disk["boot"] == true {
			roles[bootDiskRole] = disk
			continue
		} else if disk["type"] == "SCRATCH" {
			role = scratchDiskRole
		}
		disks, _ := roles[role].([]any)
		roles[role] = append(disks, disk)
	}
	return roles
}

func readInstance(ctx context.Context, r *driver.Resource) (driver.JSON, error) {
	live, err := r.Get(ctx)
	if err == nil {
		maps.Copy(live, splitInstanceDisks(live))
	}
	return live, err
}

func listInstances(ctx context.Context, r *driver.Resource) (map[engine.Name]driver.JSON, error) {
	listed, err := r.List(ctx, driver.Call{Method: "list"})
	for _, live := range listed {
		maps.Copy(live, splitInstanceDisks(live))
	}
	return r.ByName(listed), err
}

// initialInstanceDisks is the list of disks for a create. It replaces the
// template's whole, so it repeats those of the roles that the spec leaves out.
func initialInstanceDisks(ctx context.Context, r *driver.Resource, template string) (disks []any, err error) {
	roles := driver.JSON{}
	if template != "" {
		result, err := r.Call(ctx, driver.Call{Method: "instanceTemplates.get", Name: template})
		if err != nil {
			return nil, err
		}
		properties, _ := result.Answer["properties"].(driver.JSON)
		roles = splitInstanceDisks(properties)
	}
	for role, wanted := range wantedInstanceDisks(r) {
		roles[role] = wanted
	}
	boot, bootable := roles[bootDiskRole].(driver.JSON)
	if !bootable {
		return nil, driver.Invalid("spec.bootDisk: is required without a template that has one")
	}

	zone := placeOf(r)
	for _, disk := range slices.Concat([]driver.JSON{boot}, driver.Items(roles, attachedDiskRole), driver.Items(roles, scratchDiskRole)) {
		linkPart(disk, "source", zone+"/disks")
		linkPart(disk, "initializeParams.diskType", zone+"/diskTypes")
		policies := driver.Elements(disk, "initializeParams.resourcePolicies")
		for i, policy := range policies {
			policies[i] = partLink(regionOfZone(r)+"/resourcePolicies", policy)
		}
		if err := resolveSourceImage(ctx, r, disk, "initializeParams.sourceImage"); err != nil {
			return nil, err
		}
		disks = append(disks, disk)
	}
	return disks, nil
}

func regionOfZone(r *driver.Resource) string {
	zone := r.Expand("{spec.zone}")
	return r.Expand("projects/{project}/regions/") + zone[:max(0, strings.LastIndex(zone, "-"))]
}

// wantedInstanceDisks returns copies of the spec's disks by role, as a create takes them.
func wantedInstanceDisks(r *driver.Resource) driver.JSON {
	roles := driver.JSON{}
	if wanted, given := r.Want[bootDiskRole].(driver.JSON); given {
		boot := maps.Clone(wanted)
		boot["boot"] = true
		driver.PutDefault(boot, "autoDelete", true)
		if params, given := boot["initializeParams"].(driver.JSON); given {
			boot["initializeParams"] = maps.Clone(params)
			sizeAsString(boot, "initializeParams.diskSizeGb")
		}
		roles[bootDiskRole] = boot
	}
	for _, role := range []string{attachedDiskRole, scratchDiskRole} {
		if r.Want[role] == nil {
			continue
		}
		disks := []any{}
		for _, wanted := range driver.Items(r.Want, role) {
			disk := maps.Clone(wanted)
			if role == scratchDiskRole {
				maps.Copy(disk, driver.JSON{"type": "SCRATCH", "autoDelete": true, "initializeParams": driver.JSON{"diskType": "local-ssd"}})
				sizeAsString(disk, "diskSizeGb")
			}
			disks = append(disks, disk)
		}
		roles[role] = disks
	}
	return roles
}

// sizeAsString spells a 64-bit number as the API does.
func sizeAsString(disk driver.JSON, field string) {
	if size := driver.Text(disk, field); size != "" {
		driver.Put(disk, field, size)
	}
}

// attachInstanceDisks detaches or attaches one disk. One whose mode or device
// name changes is detached first, as the API has no other way.
func attachInstanceDisks(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	missing, extra, err := r.Unmatched(ctx, attachedDiskRole)
	switch {
	case err != nil:
		return driver.Result{}, err
	case len(extra) > 0:
		device := driver.Text(extra[0].(driver.JSON), "deviceName")
		return r.Call(ctx, driver.Call{Method: "detachDisk", Query: url.Values{"deviceName": {device}}})
	}
	return r.Call(ctx, driver.Call{Method: "attachDisk", Body: missing[0].(driver.JSON)})
}

// instanceDiskKeys lists the customer-supplied keys without which the instance does not start.
func instanceDiskKeys(r *driver.Resource) (keys []any) {
	add := func(disk driver.JSON, source any) {
		if key := driver.Get(disk, "diskEncryptionKey.rawKey"); key != nil {
			keys = append(keys, driver.JSON{"source": source, "diskEncryptionKey": driver.JSON{"rawKey": key}})
		}
	}
	boot, _ := r.Want[bootDiskRole].(driver.JSON)
	add(boot, driver.Get(r.Live, "bootDisk.source"))
	for _, disk := range driver.Items(r.Want, attachedDiskRole) {
		add(disk, disk["source"])
	}
	return keys
}
