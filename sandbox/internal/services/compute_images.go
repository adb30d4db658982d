package services

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "compute/v1", Name: "images",
		Asset:     "compute.googleapis.com/Image",
		Immutable: []string{"sourceDisk", "sourceImage", "sourceSnapshot", "diskSizeGb", "licenses", "storageLocations", "imageEncryptionKey"},
		Defaults:  sim.Object{"status": "READY", "sourceType": "RAW", "storageLocations": []any{"us"}, "archiveSizeBytes": "1048576"},
		Refs:      []sim.Ref{{Field: "sourceDisk", Weak: true}, {Field: "sourceSnapshot", Weak: true}},
		Prepare:   prepareImage,
		Verbs: map[string]sim.Handler{
			"get":           readImage,
			"getFromFamily": readImage,
		},
	})
}

func prepareImage(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if old != nil {
		return nil
	}
	sources := 0
	for _, field := range []string{"sourceDisk", "sourceImage", "sourceSnapshot", "rawDisk.source"} {
		if data.Has(field) {
			sources++
		}
	}
	if sources != 1 {
		return sim.Invalid("Exactly one of sourceDisk, sourceImage, sourceSnapshot and rawDisk.source must be given.")
	}
	if disk := c.Find("compute", sim.NameIn(data.Str("sourceDisk"))); disk != nil {
		data["sourceDiskId"] = disk.Data["id"]
		data.Default("diskSizeGb", disk.Data["sizeGb"])
	}
	if data.Has("rawDisk") {
		data.Set("rawDisk", sim.Object{"source": "", "containerType": "TAR"})
	}
	if err := inheritFromImage(c, data, "diskSizeGb"); err != nil {
		return err
	}
	data.Default("diskSizeGb", "10")
	return sealDiskKey(data.Obj("imageEncryptionKey"))
}

var (
	imageLink = regexp.MustCompile(`^(?:projects/([^/]+)/)?global/images/(family/)?([^/]+)$`)
	// A public image's name ends in its date, and that of its family does not.
	publicImageName = regexp.MustCompile(`-v\d{8}$`)
)

func readImage(c *sim.Call) (sim.Object, error) {
	link := c.Name
	if c.Verb() == "getFromFamily" && !strings.Contains(link, "/images/family/") {
		link = strings.Replace(link, "/images/", "/images/family/", 1)
	}
	return findImage(c, link)
}

// findImage follows a link to an image, or to the newest of a family. Every family
// exists in the public projects, whose ids end in "-cloud".
func findImage(c *sim.Call, link string) (sim.Object, error) {
	parts := imageLink.FindStringSubmatch(sim.NameIn(link))
	if parts == nil {
		return nil, sim.Invalid("Invalid value for field 'sourceImage': '%s'. The URL is malformed.", link)
	}
	project, family, id := parts[1], parts[2] != "", parts[3]
	if project == "" {
		project = c.Project
	}
	images := "projects/" + project + "/global/images/"
	var found *sim.Resource
	for _, image := range c.Under("compute", images) {
		newer := found == nil || image.Data.Str("creationTimestamp") >= found.Data.Str("creationTimestamp")
		if family && image.Data.Str("family") == id && newer || !family && image.ID() == id {
			found = image
		}
	}
	switch {
	case found != nil:
		return c.View(found), nil
	case !strings.HasSuffix(project, "-cloud") || family == publicImageName.MatchString(id):
		return nil, sim.NotFound("The resource '%s%s%s' was not found", images, parts[2], id)
	case family:
		id += "-v20260101"
	}
	return sim.Object{
		"name": id, "id": "1000000000000000001", "selfLink": sim.SelfLink(images + id), "diskSizeGb": "10", "status": "READY",
		"licenses":        []any{sim.SelfLink("projects/" + project + "/global/licenses/" + publicImageName.ReplaceAllString(id, ""))},
		"guestOsFeatures": []any{sim.Object{"type": "UEFI_COMPATIBLE"}},
	}.Clone(), nil
}

// inheritFromImage gives a new disk or image the traits of its source image, if it has one.
func inheritFromImage(c *sim.Call, data sim.Object, sizeField string) error {
	if !data.Has("sourceImage") {
		return nil
	}
	source, err := findImage(c, data.Str("sourceImage"))
	if err != nil {
		return err
	}
	data["sourceImage"], data["sourceImageId"] = source["selfLink"], source["id"]
	if data.Default(sizeField, source["diskSizeGb"]); data.Int(sizeField) < source.Int("diskSizeGb") {
		return sim.Invalid("Requested disk size cannot be smaller than the image size (%d GB).", source.Int("diskSizeGb"))
	}
	for _, list := range []string{"licenses", "guestOsFeatures"} {
		data.Set(list, append(source.List(list), withoutComputeItems(data.List(list), source.List(list))...))
	}
	return nil
}

// sealDiskKey leaves of an encryption key what the API shows: the digest of a
// customer's, and the version in use of one in Cloud KMS.
func sealDiskKey(key sim.Object) error {
	if name := key.Str("kmsKeyName"); name != "" && !strings.Contains(name, "/cryptoKeyVersions/") {
		key["kmsKeyName"] = name + "/cryptoKeyVersions/1"
	}
	for _, field := range []string{"rsaEncryptedKey", "rawKey"} {
		if !key.Has(field) {
			continue
		}
		raw, err := base64.StdEncoding.DecodeString(key.Str(field))
		if err != nil || field == "rawKey" && len(raw) != 32 {
			return sim.Invalid("Invalid value for field '%s': '%s'. It must be 256 bits in base64.", field, key.Str(field))
		}
		sum := sha256.Sum256(raw)
		key["sha256"] = base64.StdEncoding.EncodeToString(sum[:])
		delete(key, field)
	}
	return nil
}
