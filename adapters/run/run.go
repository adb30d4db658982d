// Package run declares the kinds of run.cnrm.cloud.google.com.
package run

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("run") }
