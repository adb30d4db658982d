package privateca

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{{
	Name: "KMSCryptoKeyVersion", Group: "kms", ReferenceOnly: true,
	API: "cloudkms/v1", Path: "{spec.cryptoKeyRef}/cryptoKeyVersions/{id}",
	Fields: driver.Fields{"cryptoKeyRef": {Ref: "KMSCryptoKey"}},
}}
