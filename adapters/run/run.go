// Package run declares the Cloud Run kinds.
package run

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("run", service, job) }
