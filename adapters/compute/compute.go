// Package compute declares the Compute Engine kinds.
package compute

import (
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// Kinds returns the declarations.
func Kinds() []driver.Kind {
	return driver.InGroup("compute", slices.Concat(networking, machines, loadBalancing)...)
}
