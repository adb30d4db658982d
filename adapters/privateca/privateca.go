// Package privateca declares the kinds of privateca.cnrm.cloud.google.com.
package privateca

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("privateca", authority, pool, template) }

// zeroPathLength is the manifests' other way to say maxIssuerPathLength: 0.
var zeroPathLength = driver.Field{Local: true, Type: driver.Boolean}

// applyZeroPathLength returns a Prepare hook for the zeroPathLength in the caOptions at a path.
func applyZeroPathLength(options string) func(context.Context, *driver.Resource) error {
	return func(_ context.Context, r *driver.Resource) error {
		if r.Local["zeroMaxIssuerPathLength"] != true {
			return nil
		}
		length := options + ".maxIssuerPathLength"
		if given := driver.Text(r.Want, length); given != "" && given != "0" {
			return driver.Invalid("spec.%s: is %s, and zeroMaxIssuerPathLength says 0; keep one", length, given)
		}
		driver.Put(r.Want, length, int64(0))
		return nil
	}
}
