// Package servicenetworking declares the kinds of servicenetworking.cnrm.cloud.google.com.
package servicenetworking

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("servicenetworking", connection) }
