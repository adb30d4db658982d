package compute

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// balancerForms are the global and the regional form of a part that has one asset type for both.
func balancerForms(global, regional, asset string) []driver.Form {
	asset = "compute.googleapis.com/" + asset
	return []driver.Form{
		{API: "compute/v1 " + global, Path: "projects/{project}/global/" + global + "/{id}", Asset: asset},
		{API: "compute/v1 " + regional, Path: "projects/{project}/regions/{spec.location}/" + global + "/{id}", Asset: asset},
	}
}

// patchAmendedBy is the default patch, after amend has seen its body. A merge
// patch keeps what it does not mention, which the new values may not allow.
func patchAmendedBy(amend func(r *driver.Resource, patch driver.JSON)) driver.Write {
	return func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
		call := r.UpdateCall("")
		amend(r, call.Body)
		return r.Call(ctx, call)
	}
}

// clearUnwanted makes a patch remove the live fields that the spec does not set.
func clearUnwanted(r *driver.Resource, patch driver.JSON, paths ...string) {
	for _, path := range paths {
		if driver.Get(r.Want, path) == nil && driver.Get(r.Live, path) != nil {
			driver.Put(patch, path, nil)
		}
	}
}

// createOffering is the default create with fields that have setters of their own.
// Where the API passes over one, its setter follows.
func createOffering(ctx context.Context, r *driver.Resource, fields ...string) (driver.Result, error) {
	call := r.CreateCall()
	for _, field := range fields {
		if value := r.Want[field]; value != nil {
			call.Body[field] = value
		}
	}
	return r.Call(ctx, call)
}
