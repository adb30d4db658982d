// Package adapters holds the kinds that holdfast reconciles: a folder per
// service, a file per kind, all run by package driver.
package adapters

import (
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/compute"
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/adapters/iam"
	"github.com/holdfast-gcp/holdfast/adapters/pubsub"
	"github.com/holdfast-gcp/holdfast/adapters/storage"
)

// Catalog returns the built-in kinds, and any of the caller's own.
func Catalog(extra ...driver.Kind) (*driver.Catalog, error) {
	return driver.NewCatalog(slices.Concat(
		compute.Kinds(),
		iam.Kinds(),
		pubsub.Kinds(),
		storage.Kinds(),
		referenceOnly,
		extra,
	)...)
}
