// Package logging declares the kinds of logging.cnrm.cloud.google.com.
package logging

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("logging", sink, bucket, exclusion, metric) }
