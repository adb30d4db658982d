// Package serviceusage declares the kinds of serviceusage.cnrm.cloud.google.com.
package serviceusage

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("serviceusage", service, serviceIdentity) }
