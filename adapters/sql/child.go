package sql

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// An instance runs one operation at a time, whether on itself, a database or a
// user, and its audit log reports all three under its own name.
const (
	instancePath   = "projects/{project}/instances/{spec.instanceRef.id}"
	instanceParent = "//sqladmin.googleapis.com/" + instancePath
	instanceInLogs = "//cloudsql.googleapis.com/" + instancePath
)

var instanceRef = driver.Field{Ref: "SQLInstance", Required: true}

// blameInstance explains a refused read of a database or user. The API answers
// 403 where their instance is gone, and 400 where it is stopped.
func blameInstance(ctx context.Context, r *driver.Resource, refusal error) error {
	if class := engine.ClassOf(refusal); class != engine.Denied && class != engine.Invalid {
		return refusal
	}
	name := r.Expand(instancePath)
	result, err := r.Call(ctx, driver.Call{Method: "instances.get", Name: name})
	switch {
	case engine.ClassOf(err) == engine.NotFound:
		return err
	case isStopped(result.Answer):
		return driver.Invalid("%s is stopped, so nothing in it can be read or changed", name)
	}
	return refusal
}
