package services

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "storage/v1", Name: "buckets", IDPattern: `[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]`, PageSize: 1000,
		Asset: "storage.googleapis.com/Bucket", AssetName: "{id}", AuditName: "projects/_/buckets/{id}",
		Output: []string{
			"id", "kind", "selfLink", "etag", "generation", "metageneration", "projectNumber", "locationType", "owner",
			"timeCreated", "updated", "retentionPolicy.isLocked", "retentionPolicy.effectiveTime", "softDeletePolicy.effectiveTime",
			"autoclass.toggleTime", "autoclass.terminalStorageClassUpdateTime",
		},
		Immutable: []string{"location", "customPlacementConfig", "hierarchicalNamespace"},
		Defaults: sim.Object{
			"kind": "storage#bucket", "location": "US", "storageClass": "STANDARD",
			"iamConfiguration.publicAccessPrevention":   "inherited",
			"softDeletePolicy.retentionDurationSeconds": "604800",
		},
		Refs:    []sim.Ref{{Field: "encryption.defaultKmsKeyName", Service: "cloudkms", Weak: true}},
		Prepare: prepareBucket,
		Missing: func(*sim.Call, string) error { return sim.NotFound("The specified bucket does not exist.") },
		Listed: func(c *sim.Call, r *sim.Resource) bool {
			return r.Project == c.Project && strings.HasPrefix(r.ID(), c.Query.Get("prefix"))
		},
		CanDelete: func(c *sim.Call, r *sim.Resource) error {
			if len(c.Under("storage", r.Name+"/o/")) > 0 {
				return sim.Errorf(http.StatusConflict, "The bucket you tried to delete is not empty.")
			}
			return nil
		},
		InitialPolicy: func(r *sim.Resource) []sim.Object {
			return []sim.Object{
				{"role": "roles/storage.legacyBucketOwner", "members": []string{"projectEditor:" + r.Project, "projectOwner:" + r.Project}},
				{"role": "roles/storage.legacyBucketReader", "members": []string{"projectViewer:" + r.Project}},
			}
		},
		Verbs: map[string]sim.Handler{
			"insert":              insertBucket,
			"get":                 ifMetageneration(sim.Get),
			"patch":               ifMetageneration(sim.Patch),
			"update":              ifMetageneration(sim.Patch),
			"delete":              ifMetageneration(sim.Delete),
			"lockRetentionPolicy": ifMetageneration(sim.Edit(lockRetentionPolicy)),
		},
	})

	sim.Register(sim.Collection{
		API: "storage/v1", Name: "objects", PageSize: 1000,
		ID: func(c *sim.Call, data sim.Object) string {
			return sim.EscapeID(cmp.Or(c.Query.Get("name"), data.Str("name")))
		},
		Defaults: sim.Object{"kind": "storage#object", "size": "0", "metageneration": "1"},
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			next.Data.Merge(sim.Object{"name": strings.ReplaceAll(next.ID(), "%2F", "/"), "bucket": strings.TrimPrefix(next.Parent(), "b/")})
			next.Data.Default("generation", newStorageGeneration())
			return nil
		},
		Listed: func(c *sim.Call, r *sim.Resource) bool {
			return strings.HasPrefix(r.Data.Str("name"), c.Query.Get("prefix"))
		},
		CanDelete: func(c *sim.Call, r *sim.Resource) error {
			if asked := c.Query.Get("generation"); asked != "" && asked != r.Data.Str("generation") {
				return sim.NotFound("No such object: %s", r.Name)
			}
			return nil
		},
	})
}

func newStorageGeneration() string { return strconv.FormatInt(time.Now().UnixMicro(), 10) }

func insertBucket(c *sim.Call) (sim.Object, error) {
	if taken := c.Find("storage", "b/"+c.Body.Str("name")); taken != nil {
		if taken.Project == c.Project {
			return nil, sim.Errorf(http.StatusConflict, "Your previous request to create the named bucket succeeded and you already own it.")
		}
		return nil, sim.Errorf(http.StatusConflict, "The requested bucket name is not available. The bucket namespace is shared by all users of the system.")
	}
	return sim.Create(c)
}

// ifMetageneration checks a call's preconditions before it is handled.
func ifMetageneration(handle sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		r, err := c.Target()
		if err != nil {
			return nil, err
		}
		current, match := r.Data.Str("metageneration"), c.Query.Get("ifMetagenerationMatch")
		if match != "" && match != current || c.Query.Get("ifMetagenerationNotMatch") == current {
			return nil, c.Stale("metageneration")
		}
		return handle(c)
	}
}

func lockRetentionPolicy(_ *sim.Call, data sim.Object) error {
	if !data.Has("retentionPolicy") {
		return sim.Invalid("The bucket has no retention policy to lock.")
	}
	data.Set("retentionPolicy.isLocked", true)
	return nil
}

var storageClasses = []string{"STANDARD", "NEARLINE", "COLDLINE", "ARCHIVE", "MULTI_REGIONAL", "REGIONAL", "DURABLE_REDUCED_AVAILABILITY"}

func prepareBucket(c *sim.Call, old, next *sim.Resource) error {
	data, before := next.Data, sim.Object{}
	if old != nil {
		before = old.Data
	}
	if !slices.Contains(storageClasses, data.Str("storageClass")) {
		return sim.Invalid("Invalid storage class %q.", data.Str("storageClass"))
	}
	if before.Bool("retentionPolicy.isLocked") && data.Int("retentionPolicy.retentionPeriod") < before.Int("retentionPolicy.retentionPeriod") {
		return sim.Denied("Cannot reduce or remove the locked retention policy of bucket '%s'.", next.ID()).Because("retentionPolicyNotMet")
	}
	const week, quarter = 7 * 86400, 90 * 86400
	if seconds := data.Int("softDeletePolicy.retentionDurationSeconds"); seconds != 0 && (seconds < week || seconds > quarter) {
		return sim.Invalid("The soft delete policy must have a retention duration between 7 days and 90 days.")
	}
	for _, rule := range data.Objects("lifecycle.rule") {
		if !slices.Contains([]string{"Delete", "SetStorageClass", "AbortIncompleteMultipartUpload"}, rule.Str("action.type")) {
			return sim.Invalid("Invalid lifecycle action %q.", rule.Str("action.type"))
		}
	}

	data.Merge(sim.Object{
		"id": next.ID(), "selfLink": "https://www.googleapis.com/storage/v1/" + next.Name, "updated": sim.Now(),
		"projectNumber": c.ProjectNumber(next.Project), "metageneration": strconv.FormatInt(before.Int("metageneration")+1, 10),
	})
	data.Default("timeCreated", data["updated"])
	data.Default("generation", newStorageGeneration())
	placeBucket(data)
	mirrorUniformAccess(before, data)
	for _, block := range []string{"lifecycle", "retentionPolicy", "logging", "website", "encryption"} {
		if len(data.Obj(block)) == 0 {
			data.Delete(block)
		}
	}
	if data.Bool("autoclass.enabled") {
		data.Default("autoclass.terminalStorageClass", "NEARLINE")
	} else {
		data.Delete("autoclass.terminalStorageClass")
	}
	for setting, changedAt := range map[string]string{
		"retentionPolicy.retentionPeriod":           "retentionPolicy.effectiveTime",
		"softDeletePolicy.retentionDurationSeconds": "softDeletePolicy.effectiveTime",
		"autoclass.enabled":                         "autoclass.toggleTime",
		"autoclass.terminalStorageClass":            "autoclass.terminalStorageClassUpdateTime",
	} {
		if data.Has(setting) && data.Get(setting) != before.Get(setting) {
			data.Set(changedAt, sim.Now())
		}
	}
	return nil
}

func placeBucket(data sim.Object) {
	location := strings.ToUpper(data.Str("location"))
	data["location"] = location
	switch {
	case strings.Contains(location, "-"):
		data["locationType"] = "region"
		return
	case data.Has("customPlacementConfig") || !slices.Contains([]string{"US", "EU", "ASIA"}, location):
		data["locationType"] = "dual-region"
	default:
		data["locationType"] = "multi-region"
	}
	data.Default("rpo", "DEFAULT")
}

// mirrorUniformAccess keeps the setting's two names equal: the one that changed wins.
func mirrorUniformAccess(before, data sim.Object) {
	const current, former = "iamConfiguration.uniformBucketLevelAccess.enabled", "iamConfiguration.bucketPolicyOnly.enabled"
	enabled := data.Bool(current)
	if enabled == before.Bool(current) && data.Has(former) {
		enabled = data.Bool(former)
	}
	data.Set(current, enabled)
	data.Set(former, enabled)
	var lockedTime any
	if enabled {
		const undoPeriod = 90 * 24 * time.Hour
		lockedTime = cmp.Or(before.Str("iamConfiguration.uniformBucketLevelAccess.lockedTime"), time.Now().Add(undoPeriod).UTC().Format(time.RFC3339))
	}
	data.Set("iamConfiguration.uniformBucketLevelAccess.lockedTime", lockedTime)
	data.Set("iamConfiguration.bucketPolicyOnly.lockedTime", lockedTime)
}
