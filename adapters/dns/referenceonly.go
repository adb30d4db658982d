package dns

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var referenceOnly = []driver.Kind{
	{
		Name: "ContainerCluster", Group: "container", ReferenceOnly: true,
		API: "container/v1beta1 projects.locations.clusters", Path: "projects/{project}/locations/{spec.location}/clusters/{id}",
	},
}
