package kms

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var keyRing = driver.Kind{
	Name:      "KMSKeyRing",
	API:       "cloudkms/v1 projects.locations.keyRings",
	Path:      "projects/{project}/locations/{spec.location}/keyRings/{id}",
	Asset:     "cloudkms.googleapis.com/KeyRing",
	Spellings: []string{"{project}/{spec.location}/{id}", "{spec.location}/{id}"},
	Status:    driver.Fields{"selfLink": {As: "{name}"}},
	Hooks:     driver.Hooks{Plan: driver.KeepOnDelete}, // as Config Connector does
}
