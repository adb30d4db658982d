package storage

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// inBucket is the bucket that a resource is a setting of. Writes to one bucket's
// settings clash, and feeds report them under the bucket's name.
const inBucket = "//storage.googleapis.com/{spec.bucketRef.id}"

var bucketAccessControl = driver.Kind{
	Name:         "StorageBucketAccessControl",
	API:          "storage/v1 bucketAccessControls",
	Path:         "{spec.bucketRef.id}/acl/{spec.entity}",
	Parent:       inBucket,
	Aliases:      []string{inBucket + "#policy"}, // the list is a view of the policy's legacy roles
	NoResourceID: true,
	Identity:     map[string]string{"bucket": "{spec.bucketRef.id}", "entity": "{spec.entity}"},
	IDField:      "entity",
	Plain:        "role",
	Fields:       driver.Fields{"bucketRef": {Ref: "StorageBucket", Required: true}},
	Outputs:      "domain email",
}
