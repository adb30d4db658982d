// Package bigquery declares the kinds of bigquery.cnrm.cloud.google.com.
package bigquery

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("bigquery", dataset, table, routine) }
