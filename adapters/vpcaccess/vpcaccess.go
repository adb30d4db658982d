// Package vpcaccess declares the kinds of vpcaccess.cnrm.cloud.google.com.
package vpcaccess

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("vpcaccess", connector) }
