// Package privateca declares the kinds of privateca.cnrm.cloud.google.com.
package privateca

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("privateca") }
