// Package storage declares the Cloud Storage kinds.
package storage

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind {
	return driver.InGroup("storage", bucket, bucketAccessControl, notification)
}
