// Package asset declares the kinds of asset.cnrm.cloud.google.com.
package asset

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("asset", feed) }
