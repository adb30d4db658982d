package container

import (
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// declaredOnly is the Only of a block that has no fields but those declared beneath it.
const declaredOnly = " "

var operationStatus = driver.Field{Inert: "operations are kept in the ledger"}

// value is what an update carries.
type value func(r *driver.Resource) any

// merged is the value at an API path, with what the spec omits as it is in the cloud.
func merged(path string) value {
	return func(r *driver.Resource) any { return driver.Get(r.Merged(), path) }
}

// stated is merged without the members that the spec omits, for the blocks in
// which GKE keeps what is not sent, or refuses two spellings of one setting.
func stated(path string) value {
	return func(r *driver.Resource) any {
		block, wanted := driver.Block(r.Merged(), path), driver.Block(r.Want, path)
		maps.DeleteFunc(block, func(name string, _ any) bool { return wanted[name] == nil })
		return block
	}
}

// wrapped is merged inside a message of one field.
func wrapped(field, path string) value {
	return func(r *driver.Resource) any { return driver.JSON{field: driver.Get(r.Merged(), path)} }
}

// clearable are the API fields whose empty value asks for something.
var clearable = strings.Fields("labels metadata resourceLabels sysctls tags window")

// dropUnsaid takes out of a wanted block what leaves the choice to GKE: an enum's
// UNSPECIFIED, and an empty block. GKE would fill either in, which is no drift.
func dropUnsaid(block driver.JSON) {
	for name, member := range block {
		if slices.Contains(clearable, name) {
			continue
		}
		inner, isBlock := member.(driver.JSON)
		word, _ := member.(string)
		dropUnsaid(inner)
		if strings.HasSuffix(word, "_UNSPECIFIED") || isBlock && len(inner) == 0 {
			delete(block, name)
		}
	}
}

// health counts RECONCILING as ready, so that an automatic upgrade holds up no dependent.
func health(r *driver.Resource) error {
	switch status := driver.Text(r.Live, "status"); status {
	case "PROVISIONING", "STOPPING":
		return engine.Errorf(engine.Busy, "its status in GKE is %s", status)
	case "ERROR", "DEGRADED", "RUNNING_WITH_ERROR":
		said := []string{"its status in GKE is " + status, driver.Text(r.Live, "statusMessage")}
		for _, condition := range driver.Items(r.Live, "conditions") {
			said = append(said, driver.Text(condition, "message"))
		}
		said = slices.DeleteFunc(slices.Compact(said), func(text string) bool { return text == "" })
		return driver.Invalid("%s", strings.Join(said, ": "))
	}
	return nil
}
