package compute

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var image = driver.Kind{
	Name:  "ComputeImage",
	API:   "compute/v1 images",
	Path:  "projects/{project}/global/images/{id}",
	Asset: "compute.googleapis.com/Image",
	Fields: driver.Fields{
		driver.Labels:      {UpdatedBy: "setLabels"},
		"description":      {Immutable: true},
		"diskSizeGb":       {Immutable: true},
		"family":           {Immutable: true},
		"guestOsFeatures":  {Immutable: true, Set: true},
		"licenses":         {Immutable: true, Set: true, Same: driver.SameLink},
		"storageLocations": {Immutable: true, Set: true},

		"diskRef":           {To: "sourceDisk", Ref: "ComputeDisk", Immutable: true},
		"sourceImageRef":    sourceImageRef("sourceImage"),
		"sourceSnapshotRef": {To: "sourceSnapshot", Ref: "ComputeSnapshot", Immutable: true},

		// The API forgets where the file was.
		"rawDisk":        {Immutable: true, CreateOnly: true},
		"rawDisk.source": {Required: true},
		"rawDisk.sha1":   {To: "sha1Checksum"},

		"imageEncryptionKey":                         {Immutable: true, Only: "kmsKeySelfLinkRef"},
		"imageEncryptionKey.kmsKeySelfLinkRef":       kmsKeyRef("kmsKeyName"),
		"imageEncryptionKey.kmsKeyServiceAccountRef": kmsAccountRef,
	},
	Outputs: "archiveSizeBytes creationTimestamp labelFingerprint selfLink",
	Hooks: driver.Hooks{
		Adjust: adjustImage,
		Health: driver.HealthByState("status", "PENDING DELETING", "FAILED"),
		Create: createFromSourceImage,
	},
}

func adjustImage(ctx context.Context, r *driver.Resource) error {
	excuseMark(r)
	return allowInheritedImageTraits(ctx, r)
}
