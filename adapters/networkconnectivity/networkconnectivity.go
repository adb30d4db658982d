// Package networkconnectivity declares the kinds of networkconnectivity.cnrm.cloud.google.com.
package networkconnectivity

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("networkconnectivity") }
