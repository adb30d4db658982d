package services

import (
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	for name, asset := range map[string]string{"disks": "Disk", "regionDisks": "RegionDisk"} {
		sim.Register(sim.Collection{
			API: "compute/v1", Name: name,
			Asset: "compute.googleapis.com/" + asset,
			Immutable: []string{
				"description", "type", "replicaZones", "physicalBlockSizeBytes", "sourceImage", "sourceDisk", "sourceSnapshot", "diskEncryptionKey",
			},
			Defaults: sim.Object{"status": "READY", "physicalBlockSizeBytes": "4096"},
			Refs: []sim.Ref{
				{Field: "resourcePolicies"}, {Field: "sourceDisk", Weak: true}, {Field: "sourceSnapshot", Weak: true}, {Field: "asyncPrimaryDisk.disk"},
			},
			Prepare: prepareDisk,
			Render: func(c *sim.Call, disk *sim.Resource, view sim.Object) {
				for _, user := range c.Referrers(disk) {
					if user.Collection.Name == "instances" {
						view.Set("users", append(view.List("users"), sim.SelfLink(user.Name)))
					}
				}
			},
			Verbs: map[string]sim.Handler{
				"resize":                 sim.Edit(resizeDisk),
				"addResourcePolicies":    sim.Edit(addResourcePolicies),
				"removeResourcePolicies": sim.Edit(removeResourcePolicies),
			},
		})
	}
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "resourcePolicies",
		Asset: "compute.googleapis.com/ResourcePolicy",
		Defaults: sim.Object{
			"status": "READY",
			"snapshotSchedulePolicy?.retentionPolicy?.onSourceDiskDelete":            "KEEP_AUTO_SNAPSHOTS",
			"snapshotSchedulePolicy?.schedule?.dailySchedule?.duration":              "PT14400S",
			"snapshotSchedulePolicy?.schedule?.hourlySchedule?.duration":             "PT3600S",
			"snapshotSchedulePolicy?.schedule?.weeklySchedule?.dayOfWeeks?.duration": "PT14400S",
		},
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			policies := []string{"snapshotSchedulePolicy", "groupPlacementPolicy", "instanceSchedulePolicy", "diskConsistencyGroupPolicy", "workloadPolicy"}
			if len(slices.DeleteFunc(policies, func(field string) bool { return !next.Data.Has(field) })) != 1 {
				return sim.Invalid("A resource policy must hold exactly one policy.")
			}
			return nil
		},
	})
}

// computePlace is the name of the zone or region that a resource is in.
func computePlace(r *sim.Resource) string { return path.Dir(path.Dir(r.Name)) }

// placedLink rewrites a partial link to something in a zone or region, such as a machine type, as a whole one.
func placedLink(r *sim.Resource, holder sim.Object, field, collection string) error {
	link := holder.Str(field)
	if !strings.Contains("/"+link, "/"+collection+"/") {
		return sim.Invalid("Invalid value for field '%s': '%s'. The URL is malformed.", field, link)
	}
	holder.Set(field, sim.SelfLink(computePlace(r)+"/"+collection+"/"+path.Base(link)))
	return nil
}

func prepareDisk(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if old != nil {
		return nil
	}
	data.Default("type", "diskTypes/pd-standard")
	if err := placedLink(next, data, "type", "diskTypes"); err != nil {
		return err
	}
	if regional := next.Collection.Name == "regionDisks"; regional != (len(data.List("replicaZones")) == 2) {
		return sim.Invalid("Invalid value for field 'resource.replicaZones': a regional disk, and no other, has two.")
	}
	data.Rewrite("replicaZones", func(zone any) any {
		link, _ := zone.(string)
		return sim.SelfLink("projects/" + next.Project + "/zones/" + path.Base(link))
	})
	if source := c.Find("compute", sim.NameIn(data.Str("sourceDisk"))); source != nil {
		data["sourceDiskId"] = source.Data["id"]
		data.Default("sizeGb", source.Data["sizeGb"])
	}
	if err := inheritFromImage(c, data, "sizeGb"); err != nil {
		return err
	}
	data.Default("sizeGb", "500")
	for _, field := range []string{"diskEncryptionKey", "sourceImageEncryptionKey", "sourceSnapshotEncryptionKey"} {
		if err := sealDiskKey(data.Obj(field)); err != nil {
			return err
		}
	}
	return nil
}

func resizeDisk(c *sim.Call, data sim.Object) error {
	if size := c.Body.Int("sizeGb"); size <= data.Int("sizeGb") {
		return sim.Invalid("Invalid value for field 'sizeGb': '%d'. New disk size must be larger than existing size '%d' GiB.", size, data.Int("sizeGb"))
	}
	data["sizeGb"] = c.Body["sizeGb"]
	return nil
}

// withoutComputeItems returns the items that are not among others, however a link is spelt.
func withoutComputeItems(items, others []any) []any {
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool {
		return slices.ContainsFunc(others, func(other any) bool {
			a, isLink := item.(string)
			b, _ := other.(string)
			return sim.Equal(item, other) || isLink && sim.NameIn(a) == sim.NameIn(b)
		})
	})
}

func addResourcePolicies(c *sim.Call, data sim.Object) error {
	return addComputeLinks(data, "resourcePolicies", c.Body.List("resourcePolicies"))
}

func removeResourcePolicies(c *sim.Call, data sim.Object) error {
	return removeComputeLinks(data, "resourcePolicies", c.Body.List("resourcePolicies"))
}

func addComputeLinks(data sim.Object, field string, links []any) error {
	if len(links) == 0 || len(withoutComputeItems(links, data.List(field))) < len(links) {
		return sim.Invalid("Invalid value for field '%s': %v. It is empty, or has been added already.", field, links)
	}
	data.Set(field, slices.Concat(data.List(field), links))
	return nil
}

func removeComputeLinks(data sim.Object, field string, links []any) error {
	if len(links) == 0 || len(withoutComputeItems(links, data.List(field))) > 0 {
		return sim.Invalid("Invalid value for field '%s': %v. It is empty, or has not been added.", field, links)
	}
	data.Set(field, withoutComputeItems(data.List(field), links))
	return nil
}
