// Package networkconnectivity declares the kinds of networkconnectivity.cnrm.cloud.google.com.
package networkconnectivity

import (
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("networkconnectivity", hub, spoke) }

// health judges the state of a hub or a spoke. An INACTIVE spoke is as its
// manifest says: whether to accept it is for the hub's owner.
func health(r *driver.Resource) error {
	switch state := driver.Text(r.Live, "state"); state {
	case "CREATING", "UPDATING", "DELETING", "ACCEPTING", "REJECTING":
		return engine.Errorf(engine.Busy, "%s is %s", r.Name(), state)
	case "FAILED", "OBSOLETE":
		return engine.Errorf(engine.Invalid, "%s is %s", r.Name(), state)
	}
	return nil
}
