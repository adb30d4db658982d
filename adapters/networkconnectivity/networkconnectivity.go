// Package networkconnectivity declares the kinds of networkconnectivity.cnrm.cloud.google.com.
package networkconnectivity

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("networkconnectivity", hub, spoke) }

// health judges the state of a hub or a spoke. An INACTIVE spoke is as its
// manifest says: whether to accept it is for the hub's owner.
var health = driver.HealthByState("state", "CREATING UPDATING DELETING ACCEPTING REJECTING", "FAILED OBSOLETE")
