// Package resourcemanager declares the kinds of resourcemanager.cnrm.cloud.google.com.
package resourcemanager

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("resourcemanager", folder, lien, policy, project) }
