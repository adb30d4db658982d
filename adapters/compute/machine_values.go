package compute

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const (
	machineMark = "managed-by-cnrm"

	machineBetaOnly     = "only the beta Compute Engine API has it, and holdfast calls v1"
	machineReportedOnly = "the API only reports it"
)

// sameMachinePart compares zones and the types of machines, disks and
// accelerators, which are written as a name or as a link.
func sameMachinePart(a, b string) bool { return path.Base(a) == path.Base(b) }

// machinePartLink is the link that the API wants for such a name.
func machinePartLink(collection string, value any) any {
	if name, _ := value.(string); name != "" && !strings.Contains(name, "/") {
		return collection + "/" + name
	}
	return value
}

// linkMachinePart applies machinePartLink to a field, if it is set.
func linkMachinePart(block driver.JSON, field, collection string) {
	if value := driver.Get(block, field); value != nil {
		driver.Put(block, field, machinePartLink(collection, value))
	}
}

// machinePlace is the zone or region that the resource is in, as a relative name.
func machinePlace(r *driver.Resource) string { return path.Dir(path.Dir(r.Name())) }

// machineKeyRef is a reference to a Cloud KMS key, of which the API reports the version in use.
func machineKeyRef(to string) driver.Field {
	return driver.Field{To: to, Ref: "KMSCryptoKey", Immutable: true, Same: func(want, live string) bool {
		key, _, _ := strings.Cut(live, "/cryptoKeyVersions/")
		return driver.SameLink(want, key)
	}}
}

var machineKeyAccountRef = driver.Field{To: "kmsKeyServiceAccount", Ref: "IAMServiceAccount", As: "{email}", Immutable: true}

// machineFields joins declarations, the later ones winning.
func machineFields(parts ...driver.Fields) driver.Fields {
	fields := driver.Fields{}
	for _, part := range parts {
		maps.Copy(fields, part)
	}
	return fields
}

// machineSetVerb changes a list through a pair of methods, one call at a time:
// it removes what is not wanted, and then adds what is missing.
func machineSetVerb(list, remove, add string) driver.Write {
	return func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
		missing, extra, err := r.Unmatched(ctx, list)
		switch {
		case err != nil:
			return driver.Result{}, err
		case len(extra) > 0:
			return r.Call(ctx, driver.Call{Method: remove, Body: driver.JSON{list: extra}})
		}
		return r.Call(ctx, driver.Call{Method: add, Body: driver.JSON{list: missing}})
	}
}

var setMachinePolicies = machineSetVerb("resourcePolicies", "removeResourcePolicies", "addResourcePolicies")

// allowInheritedImageTraits overlooks the licenses and guest features that a disk
// or image has from its source, besides those asked for.
func allowInheritedImageTraits(ctx context.Context, r *driver.Resource) error {
	for _, list := range []string{"guestOsFeatures", "licenses"} {
		missing, _, err := r.Unmatched(ctx, list)
		if err != nil {
			return err
		}
		if len(missing) == 0 {
			delete(r.Want, list)
		}
	}
	return nil
}

// excuseMachineMark keeps the managed-by-cnrm label from being the only reason for
// a write. Config Connector drops it when it relabels an image or an instance.
func excuseMachineMark(r *driver.Resource) {
	unmarked, _ := r.Want["labels"].(driver.JSON)
	live, _ := r.Live["labels"].(driver.JSON)
	unmarked = maps.Clone(unmarked)
	if delete(unmarked, machineMark); len(live) > 0 && maps.Equal(unmarked, live) {
		r.Want["labels"] = unmarked
	}
}

// machineHealth makes a Health hook from the statuses that will pass, and those that will not.
func machineHealth(passing, failed string) func(*driver.Resource) error {
	return func(r *driver.Resource) error {
		switch status := driver.Text(r.Live, "status"); {
		case slices.Contains(strings.Fields(passing), status):
			return engine.Errorf(engine.Busy, "%s is %s", r.Name(), status)
		case slices.Contains(strings.Fields(failed), status):
			return engine.Errorf(engine.Invalid, "%s is %s", r.Name(), status)
		}
		return nil
	}
}

func machineInvalid(format string, args ...any) error {
	return engine.Errorf(engine.Invalid, format, args...)
}
