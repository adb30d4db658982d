// Package secretmanager declares the kinds of secretmanager.cnrm.cloud.google.com.
package secretmanager

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("secretmanager", secret, secretVersion) }
