package services

import (
	"strconv"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const (
	keyRings          = "projects.locations.keyRings"
	kmsIDPattern      = `[\w-]{1,63}`
	symmetricKey      = "ENCRYPT_DECRYPT"
	keyAlgorithmField = "versionTemplate.algorithm"
)

// algorithmMarks holds what the names of each purpose's algorithms contain.
var algorithmMarks = map[string]string{
	symmetricKey: "SYMMETRIC_ENCRYPTION", "ASYMMETRIC_SIGN": "_SIGN_", "ASYMMETRIC_DECRYPT": "_DECRYPT_", "MAC": "HMAC_", "RAW_ENCRYPT_DECRYPT": "AES_",
}

func init() {
	sim.Register(sim.Collection{API: "cloudkms/v1", Name: keyRings, Asset: "cloudkms.googleapis.com/KeyRing", IDPattern: kmsIDPattern})

	sim.Register(sim.Collection{
		API: "cloudkms/v1", Name: keyRings + ".cryptoKeys", Asset: "cloudkms.googleapis.com/CryptoKey", IDPattern: kmsIDPattern,
		Required:  []string{"purpose"},
		Immutable: []string{"versionTemplate.protectionLevel"},
		Defaults:  sim.Object{"destroyScheduledDuration": "2592000s", "versionTemplate.protectionLevel": "SOFTWARE"},
		Prepare:   prepareCryptoKey,
		Saved: func(c *sim.Call, old, key *sim.Resource) {
			if old == nil && c.Query.Get("skipInitialVersionCreation") != "true" {
				c.Put("cloudkms", key.Name+"/cryptoKeyVersions/1", newKeyVersion(key))
			}
		},
		Render: func(c *sim.Call, key *sim.Resource, view sim.Object) {
			if first := c.Find("cloudkms", key.Name+"/cryptoKeyVersions/1"); first != nil && key.Data.Str("purpose") == symmetricKey {
				view.Set("primary", c.View(first))
			}
		},
	})

	sim.Register(sim.Collection{
		API: "cloudkms/v1", Name: keyRings + ".cryptoKeys.cryptoKeyVersions", Asset: "cloudkms.googleapis.com/CryptoKeyVersion",
		ID: func(c *sim.Call, _ sim.Object) string { return strconv.Itoa(len(c.Under("cloudkms", c.Name+"/")) + 1) },
		Prepare: func(c *sim.Call, old, version *sim.Resource) error {
			if old == nil {
				version.Data.Merge(newKeyVersion(c.Find("cloudkms", version.Parent())))
			}
			return nil
		},
		CanDelete: func(_ *sim.Call, version *sim.Resource) error {
			if state := version.Data.Str("state"); state != "DESTROYED" {
				return sim.Precondition("%s cannot be deleted: its state is %s.", version.Name, state)
			}
			return nil
		},
		Verbs: map[string]sim.Handler{"destroy": destroyKeyVersion},
	})
}

func prepareCryptoKey(c *sim.Call, old, key *sim.Resource) error {
	data, purpose := key.Data, key.Data.Str("purpose")
	if purpose == symmetricKey {
		data.Default(keyAlgorithmField, "GOOGLE_SYMMETRIC_ENCRYPTION")
	}
	period, _ := time.ParseDuration(data.Str("rotationPeriod"))
	switch rotates := data.Has("rotationPeriod"); {
	case !data.Has(keyAlgorithmField) || !strings.Contains(data.Str(keyAlgorithmField), algorithmMarks[purpose]):
		return sim.Invalid("The algorithm %q does not suit the purpose %s.", data.Str(keyAlgorithmField), purpose)
	case purpose != symmetricKey && (rotates || data.Has("nextRotationTime")):
		return sim.Invalid("Only keys with the purpose %s can be rotated automatically.", symmetricKey)
	case rotates && (period < 24*time.Hour || period > 876_000*time.Hour):
		return sim.Invalid("The rotation period must be between 24 and 876,000 hours.")
	case rotates && !data.Has("nextRotationTime"):
		return sim.Invalid("If rotation_period is set, next_rotation_time must be set too.")
	case old == nil && data.Bool("importOnly") && c.Query.Get("skipInitialVersionCreation") != "true":
		return sim.Invalid("An import-only key cannot have an initial version.")
	}
	return nil
}

func newKeyVersion(key *sim.Resource) sim.Object {
	version := key.Data.Obj("versionTemplate").Clone()
	version.Merge(sim.Object{"state": "ENABLED", "generateTime": sim.Now()})
	return version
}

func destroyKeyVersion(c *sim.Call) (sim.Object, error) {
	return c.Update(func(version *sim.Resource) error {
		if state := version.Data.Str("state"); state != "ENABLED" && state != "DISABLED" {
			return sim.Precondition("%s cannot be destroyed: its state is %s.", version.Name, state)
		}
		wait, _ := time.ParseDuration(c.Find("cloudkms", version.Parent()).Data.Str("destroyScheduledDuration"))
		version.Data.Merge(sim.Object{"state": "DESTROY_SCHEDULED", "destroyTime": time.Now().Add(wait).UTC().Format(time.RFC3339)})
		return nil
	})
}
