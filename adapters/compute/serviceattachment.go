package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var serviceAttachment = driver.Kind{
	Name:  "ComputeServiceAttachment",
	API:   "compute/v1 serviceAttachments",
	Path:  "projects/{project}/regions/{spec.location}/serviceAttachments/{id}",
	Asset: "compute.googleapis.com/ServiceAttachment",
	Plain: "description",
	Fields: driver.Fields{
		"projectRef":           driver.ProjectRef,
		"connectionPreference": {Required: true},
		"enableProxyProtocol":  {Immutable: true},
		"natSubnets":           {Ref: "ComputeSubnetwork", Required: true, Set: true},
		"targetServiceRef":     {To: "targetService", Ref: "ComputeForwardingRule", Required: true, Immutable: true},

		"consumerRejectLists":            {Ref: "Project", As: "{id}", Set: true},
		"consumerAcceptLists":            {KeyedBy: "projectIdOrNum", Only: "connectionLimit"},
		"consumerAcceptLists.projectRef": {To: "projectIdOrNum", Ref: "Project", As: "{id}", Required: true},
	},
	Outputs: "fingerprint id pscServiceAttachmentId region selfLink",
	Status:  driver.Fields{"connectedEndpoints": {Only: "endpoint pscConnectionId status"}},
}
