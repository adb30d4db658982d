// Package dns declares the kinds of dns.cnrm.cloud.google.com.
package dns

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("dns") }
