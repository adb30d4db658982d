package privateca

import (
	"encoding/base64"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var template = driver.Kind{
	Name:  "PrivateCACertificateTemplate",
	API:   "privateca/v1 projects.locations.certificateTemplates",
	Path:  "projects/{project}/locations/{spec.location}/certificateTemplates/{id}",
	Asset: "privateca.googleapis.com/CertificateTemplate",
	Plain: "description identityConstraints",
	Fields: driver.Fields{
		driver.Labels: {},
		"projectRef":  driver.ProjectRef,

		"passthroughExtensions.knownExtensions":          {Set: true},
		"predefinedValues.caOptions.maxIssuerPathLength": {Presence: true},
		"predefinedValues.additionalExtensions.value":    {Same: encodedAgain},
	},
	Outputs: "createTime updateTime",
}

// encodedAgain accepts what Config Connector stores for this field, the base64 of
// the manifest's base64, so that a takeover does not change what certificates say.
func encodedAgain(want, live string) bool {
	return base64.StdEncoding.EncodeToString([]byte(want)) == live
}
