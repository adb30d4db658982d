// Package container declares the kinds of container.cnrm.cloud.google.com.
//
// GKE has no patch: it takes one change a call, each in a shape of its own, and
// runs one operation a cluster. So every field that can change names its verb, and
// an edit becomes a series of calls, each planned from a fresh read.
package container

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("container", cluster, nodePool) }
