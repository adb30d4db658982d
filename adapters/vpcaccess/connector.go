package vpcaccess

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

var connector = driver.Kind{
	Name:  "VPCAccessConnector",
	API:   "vpcaccess/v1 projects.locations.connectors",
	Path:  "projects/{project}/locations/{spec.location}/connectors/{id}",
	Asset: "vpcaccess.googleapis.com/Connector",
	Fields: driver.Fields{
		"projectRef":    driver.ProjectRef,
		"ipCidrRange":   {Immutable: true},
		"machineType":   {Immutable: true},
		"maxInstances":  {Immutable: true},
		"maxThroughput": {Immutable: true},
		"minInstances":  {Immutable: true},
		"minThroughput": {Immutable: true},
		"networkRef":    {To: "network", Ref: "ComputeNetwork", As: "{id}", Immutable: true},

		"subnet":            {Immutable: true},
		"subnet.nameRef":    {To: "name", Ref: "ComputeSubnetwork", As: "{id}"},
		"subnet.projectRef": {To: "projectId", Ref: "Project", As: "{id}"},
	},
	Outputs: "connectedProjects state",
	Status:  driver.Fields{"selfLink": {To: "name"}},
	Hooks:   driver.Hooks{Adjust: preferInstances, Health: connectorHealth},
}

// preferInstances follows the API, which passes over a throughput where it is given
// a number of instances too.
func preferInstances(_ context.Context, r *driver.Resource) error {
	for _, bound := range []string{"min", "max"} {
		if r.Want[bound+"Instances"] != nil {
			delete(r.Want, bound+"Throughput")
		}
	}
	return nil
}

func connectorHealth(r *driver.Resource) error {
	switch state := driver.Text(r.Live, "state"); state {
	case "CREATING", "UPDATING", "DELETING":
		return engine.Errorf(engine.Busy, "the connector is %s", state)
	case "ERROR":
		return driver.Invalid("the connector is in the state ERROR, and must be deleted and made again")
	}
	return nil
}
