// Package kms declares the kinds of kms.cnrm.cloud.google.com.
package kms

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("kms", cryptoKey, keyRing) }
