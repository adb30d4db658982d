// Package sql declares the kinds of sql.cnrm.cloud.google.com.
package sql

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("sql", instance, database, user) }
