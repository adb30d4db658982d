package monitoring

import (
	"context"
	"maps"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// A channel's credentials are entries of its labels. Reads obscure them, and an
// update replaces the labels whole, so each such update must send them again.
// The field is the one in spec.sensitiveLabels.
var credentials = []struct{ field, label string }{
	{"authToken", "auth_token"}, {"password", "password"}, {"serviceKey", "service_key"},
}

// notePlainCredentials allows for a manifest that has a credential in spec.labels.
func notePlainCredentials(_ context.Context, r *driver.Resource) error {
	for _, c := range credentials {
		plain := driver.Get(r.Want, "labels."+c.label)
		if plain == nil {
			continue
		}
		if driver.Get(r.Want, "sensitiveLabels."+c.field) != nil {
			return driver.Invalid("spec.labels.%s: is also given as spec.sensitiveLabels.%s; keep one", c.label, c.field)
		}
		r.Obscured("spec.labels", plain)
	}
	return nil
}

// setCredentialsAside keeps obscured values from being compared, shown or sent back.
func setCredentialsAside(_ context.Context, r *driver.Resource) error {
	labels, _ := r.Live["labels"].(driver.JSON)
	for _, c := range credentials {
		if plain := driver.Get(r.Want, "labels."+c.label); plain != nil && labels != nil {
			labels[c.label] = plain
		} else if labels[c.label] != nil {
			delete(labels, c.label)
			driver.Put(r.Live, "obscured."+c.field, true)
		}
	}
	return nil
}

// checkCredentialsKept refuses to replace labels if that would lose a credential that the spec does not mention.
func checkCredentialsKept(r *driver.Resource) error {
	given, _ := r.Want["sensitiveLabels"].(driver.JSON)
	clearsAll := given != nil && len(given) == 0
	for _, c := range credentials {
		if _, mentioned := given[c.field]; driver.Get(r.Live, "obscured."+c.field) != nil && !mentioned && !clearsAll {
			return driver.Invalid(
				"spec.sensitiveLabels.%s: is needed to change the labels, since the channel has one that cannot be read; {} removes it", c.field)
		}
	}
	return nil
}

func withCredentials(r *driver.Resource, labels any) driver.JSON {
	plain, _ := labels.(driver.JSON)
	all := driver.JSON{}
	maps.Copy(all, plain)
	for _, c := range credentials {
		if value := driver.Get(r.Want, "sensitiveLabels."+c.field); value != nil {
			all[c.label] = value
		}
	}
	return all
}

// planCredentialsWithCreate says that a create carries every field, so that the credentials count as applied.
func planCredentialsWithCreate(_ context.Context, _ *driver.Resource, plan *engine.Plan) error {
	if plan.Action == engine.Create {
		plan.Next = nil
		for _, change := range plan.Changes {
			plan.Next = append(plan.Next, change.Path)
		}
	}
	return nil
}

func omitCredentials(_ *driver.Resource, obj *engine.Object) {
	labels, _ := obj.Spec["labels"].(driver.JSON)
	for _, c := range credentials {
		delete(labels, c.label)
	}
}
