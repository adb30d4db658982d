// Package monitoring declares the kinds of monitoring.cnrm.cloud.google.com.
package monitoring

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("monitoring") }
