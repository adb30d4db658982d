package networkconnectivity

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var hub = driver.Kind{
	Name:    "NetworkConnectivityHub",
	API:     "networkconnectivity/v1 projects.locations.global.hubs",
	Path:    "projects/{project}/locations/global/hubs/{id}",
	Asset:   "networkconnectivity.googleapis.com/Hub",
	Plain:   "description",
	Fields:  driver.Fields{driver.Labels: {}, "projectRef": driver.ProjectRef},
	Outputs: "createTime state uniqueId updateTime",
	Status:  driver.Fields{"routingVpcs": {Only: "uri"}},
	Hooks:   driver.Hooks{Health: health},
}
