package sql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const activation engine.Path = "spec.settings.activationPolicy"

// ignoreEmptySettings passes over the empty blocks that every instance has, and
// that therefore cannot be cleared.
func ignoreEmptySettings(_ context.Context, r *driver.Resource) error {
	for _, path := range []string{"settings.ipConfiguration", "settings.locationPreference", "settings.backupConfiguration.backupRetentionSettings"} {
		if block, isBlock := driver.Get(r.Want, path).(driver.JSON); isBlock && len(block) == 0 {
			r.Unset(path)
		}
	}
	return nil
}

// spareNeedlessUpdates leaves alone what Cloud SQL has moved forward by itself, and
// starts no operation just to put Config Connector's mark on an adopted instance.
func spareNeedlessUpdates(_ context.Context, r *driver.Resource) error {
	const size, grows = "settings.dataDiskSizeGb", "settings.storageAutoResize"
	if driver.Reached(driver.Text(r.Want, size), driver.Text(r.Live, size)) && (driver.Get(r.Live, grows) == true || driver.Get(r.Want, grows) == true) {
		r.Unset(size)
	}
	if r.Want["databaseVersion"] == r.Live["databaseInstalledVersion"] {
		r.Unset("databaseVersion")
	}
	const labels = "settings.userLabels"
	wanted := driver.Block(r.Want, labels)
	live := driver.Block(r.Live, labels)
	unmarked := maps.Clone(wanted)
	if delete(unmarked, driver.ManagedLabel); maps.Equal(unmarked, live) {
		r.Unset(labels)
	}
	return nil
}

func isStopped(live driver.JSON) bool {
	return driver.Text(live, "settings.activationPolicy") == "NEVER"
}

func planInstance(_ context.Context, r *driver.Resource, plan *engine.Plan) error {
	starts := slices.ContainsFunc(plan.Changes, func(c engine.Change) bool { return c.Path == activation })
	switch {
	case plan.Action == engine.Create && isClone(r):
		plan.Next = nil // it carries none of the settings
	case plan.Action == engine.Update && starts && isStopped(r.Live):
		plan.Next = []engine.Path{activation} // only a running instance takes other changes
	}
	return nil
}

// patchOnly sends the named settings and no others.
func patchOnly(ctx context.Context, r *driver.Resource, names ...string) (driver.Result, error) {
	call := r.UpdateCall("patch")
	delete(call.Body, "etag") // deprecated for settingsVersion
	settings, _ := call.Body["settings"].(driver.JSON)
	maps.DeleteFunc(settings, func(name string, _ any) bool { return name != "settingsVersion" && !slices.Contains(names, name) })
	return r.Call(ctx, call)
}

// patchSettings repeats no setting that is as it should be, since some restart the database.
func patchSettings(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	var names []string
	for _, change := range r.Changes {
		name, _, _ := strings.Cut(strings.TrimPrefix(string(change.Path), "spec.settings."), ".")
		if change.Path == driver.Labels {
			name = "userLabels"
		}
		names = append(names, cmp.Or(instanceFields["settings."+name].To, name))
	}
	return patchOnly(ctx, r, names...)
}

// patchEdition changes the tier and the cache too, since each edition has its own.
func patchEdition(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return patchOnly(ctx, r, "edition", "tier", "dataCacheConfig")
}

// patchAlone is for the upgrades, which the API takes only with nothing else in the request.
func patchAlone(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return r.Call(ctx, driver.Call{Method: "patch", Body: r.Patch()})
}

// refuseRoleChange never promotes: after a switchover, that would leave two primaries.
func refuseRoleChange(_ context.Context, r *driver.Resource) (driver.Result, error) {
	change := r.Changes[0]
	return driver.Result{}, driver.Invalid(
		"%s: is %v in the cloud, not %v; holdfast neither promotes nor demotes an instance, so do that first or change the manifest",
		change.Path, change.Live, change.Wanted)
}
