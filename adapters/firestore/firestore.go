// Package firestore declares the kinds of firestore.cnrm.cloud.google.com.
package firestore

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("firestore", database, index) }
