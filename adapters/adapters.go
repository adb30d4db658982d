// Package adapters holds the kinds that holdfast reconciles: a folder per
// service, a file per kind, all run by package driver.
package adapters

import (
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/artifactregistry"
	"github.com/holdfast-gcp/holdfast/adapters/asset"
	"github.com/holdfast-gcp/holdfast/adapters/bigquery"
	"github.com/holdfast-gcp/holdfast/adapters/compute"
	"github.com/holdfast-gcp/holdfast/adapters/container"
	"github.com/holdfast-gcp/holdfast/adapters/containerattached"
	"github.com/holdfast-gcp/holdfast/adapters/dns"
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/adapters/firestore"
	"github.com/holdfast-gcp/holdfast/adapters/iam"
	"github.com/holdfast-gcp/holdfast/adapters/kms"
	"github.com/holdfast-gcp/holdfast/adapters/logging"
	"github.com/holdfast-gcp/holdfast/adapters/monitoring"
	"github.com/holdfast-gcp/holdfast/adapters/networkconnectivity"
	"github.com/holdfast-gcp/holdfast/adapters/privateca"
	"github.com/holdfast-gcp/holdfast/adapters/pubsub"
	"github.com/holdfast-gcp/holdfast/adapters/redis"
	"github.com/holdfast-gcp/holdfast/adapters/resourcemanager"
	"github.com/holdfast-gcp/holdfast/adapters/run"
	"github.com/holdfast-gcp/holdfast/adapters/secretmanager"
	"github.com/holdfast-gcp/holdfast/adapters/servicenetworking"
	"github.com/holdfast-gcp/holdfast/adapters/serviceusage"
	"github.com/holdfast-gcp/holdfast/adapters/sql"
	"github.com/holdfast-gcp/holdfast/adapters/storage"
	"github.com/holdfast-gcp/holdfast/adapters/vpcaccess"
)

// Catalog returns the built-in kinds, and any of the caller's own. One of those
// may take the place of a built-in kind that is only referred to.
func Catalog(extra ...driver.Kind) (*driver.Catalog, error) {
	return driver.NewCatalog(slices.Concat(
		artifactregistry.Kinds(),
		asset.Kinds(),
		bigquery.Kinds(),
		compute.Kinds(),
		container.Kinds(),
		containerattached.Kinds(),
		dns.Kinds(),
		firestore.Kinds(),
		iam.Kinds(),
		kms.Kinds(),
		logging.Kinds(),
		monitoring.Kinds(),
		networkconnectivity.Kinds(),
		privateca.Kinds(),
		pubsub.Kinds(),
		redis.Kinds(),
		resourcemanager.Kinds(),
		run.Kinds(),
		secretmanager.Kinds(),
		servicenetworking.Kinds(),
		serviceusage.Kinds(),
		sql.Kinds(),
		storage.Kinds(),
		vpcaccess.Kinds(),
		referenceOnly, // after the others, so that a stale entry is an error
		extra,
	)...)
}
