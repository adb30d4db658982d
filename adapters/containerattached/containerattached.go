// Package containerattached declares the kinds of containerattached.cnrm.cloud.google.com.
package containerattached

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("containerattached", cluster) }
