package run

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{
	{Name: "SecretManagerSecret", Group: "secretmanager", API: "secretmanager/v1 projects.secrets", Path: "projects/{project}/secrets/{id}", ReferenceOnly: true},
	{Name: "SecretManagerSecretVersion", Group: "secretmanager", ReferenceOnly: true},
}
