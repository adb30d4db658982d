// Package compute declares the Compute Engine kinds.
package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind {
	return driver.InGroup("compute",
		firewall, network, subnetwork,
	)
}
