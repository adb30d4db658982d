// Package redis declares the kinds of redis.cnrm.cloud.google.com.
package redis

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("redis") }
