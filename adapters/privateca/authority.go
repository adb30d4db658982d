package privateca

import (
	"context"
	"net/url"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// The spec has no state: an authority is made STAGED, and enabling it is left to its operators.
var authority = driver.Kind{
	Name:  "PrivateCACertificateAuthority",
	API:   "privateca/v1 projects.locations.caPools.certificateAuthorities",
	Path:  "projects/{project}/locations/{spec.location}/caPools/{spec.caPoolRef.id}/certificateAuthorities/{id}",
	Asset: "privateca.googleapis.com/CertificateAuthority",
	Fields: driver.Join(driver.Fields{
		driver.Labels:  {},
		"projectRef":   driver.ProjectRef,
		"caPoolRef":    {Ref: "PrivateCACAPool", Required: true},
		"type":         {Required: true, Immutable: true},
		"lifetime":     {Required: true, Immutable: true},
		"gcsBucketRef": {To: "gcsBucket", Ref: "StorageBucket", Immutable: true},

		"keySpec":                       {Required: true, Immutable: true},
		"keySpec.cloudKmsKeyVersionRef": {To: "cloudKmsKeyVersion", Ref: "KMSCryptoKeyVersion"},

		"config": {Required: true, Immutable: true, Only: "subjectConfig x509Config"},
		"config.x509Config.caOptions.zeroMaxIssuerPathLength": zeroPathLength,
	}, alternativeNames.Under("config.subjectConfig.subjectAltName")),
	Outputs: "accessUrls createTime deleteTime expireTime pemCaCertificates state subordinateConfig tier updateTime",
	Status: driver.Fields{
		"config":            {Only: "publicKey"},
		"config.x509Config": {Only: "aiaOcspServers"},

		"caCertificateDescriptions":                            {Omit: "tbsCertificateDigest"},
		"caCertificateDescriptions.subjectDescription.subject": {Omit: "rdnSequence"},
		"caCertificateDescriptions.x509Description":            {Omit: "nameConstraints"},
	},
	Hooks: driver.Hooks{Prepare: prepareAuthority, Gone: isDeleted, Create: createOrUndelete, Delete: disableAndDelete},
}

var alternativeNames = driver.Fields{"dnsNames": {Set: true}, "emailAddresses": {Set: true}, "ipAddresses": {Set: true}, "uris": {Set: true}}

// prepareAuthority refuses a pool elsewhere, whose namesake in spec.location would be used.
func prepareAuthority(ctx context.Context, r *driver.Resource) error {
	location := r.Expand("{spec.location}")
	if pool := r.Expand("{spec.caPoolRef}"); pool != "" && !strings.Contains(pool, "/locations/"+location+"/") {
		return driver.Invalid("spec.caPoolRef: %s is not in %s", pool, location)
	}
	return applyZeroPathLength("config.x509Config.caOptions")(ctx, r)
}

var isDeleted = driver.InState("state", "DELETED")

// createOrUndelete brings back an authority whose name is still held. It returns
// disabled, so it issues nothing until somebody enables it.
func createOrUndelete(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	held, err := r.Get(ctx)
	switch {
	case err != nil && engine.ClassOf(err) != engine.NotFound:
		return driver.Result{}, err
	case isDeleted(held):
		return r.Undelete(ctx)
	}
	return r.Create(ctx)
}

// disableAndDelete keeps the grace period, in which the authority can be restored.
func disableAndDelete(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	if r.Live["state"] != "ENABLED" {
		return r.Call(ctx, driver.Call{Method: "delete", Query: url.Values{"ignoreActiveCertificates": {"true"}}})
	}
	return driver.AndMore(r.Call(ctx, driver.Call{Method: "disable", Body: driver.JSON{}}))
}
