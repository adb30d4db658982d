// Package container declares the kinds of container.cnrm.cloud.google.com.
package container

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("container") }
