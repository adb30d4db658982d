// Package artifactregistry declares the kinds of artifactregistry.cnrm.cloud.google.com.
package artifactregistry

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("artifactregistry", repository) }
