// Package dns declares the kinds of dns.cnrm.cloud.google.com.
package dns

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("dns", managedZone, recordSet, policy) }

// computeLink is the only spelling of a Compute Engine resource that Cloud DNS takes.
const computeLink = "https://www.googleapis.com/compute/v1/{name}"

var networkURL = driver.Field{To: "networkUrl", Ref: "ComputeNetwork", As: computeLink, Required: true}

// replace updates by PUT, under which what is cleared is simply left out.
func replace(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return r.Call(ctx, r.UpdateCall("update"))
}
