package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var address = driver.Kind{
	Name: "ComputeAddress",
	Forms: []driver.Form{
		{API: "compute/v1 globalAddresses", Path: "projects/{project}/global/addresses/{id}", Asset: "compute.googleapis.com/GlobalAddress"},
		{API: "compute/v1 addresses", Path: "projects/{project}/regions/{spec.location}/addresses/{id}", Asset: "compute.googleapis.com/Address"},
	},
	Fields: driver.Fields{
		driver.Labels:      {UpdatedBy: "setLabels"},
		"location":         {Required: true},
		"address":          {Immutable: true, Same: driver.SameRange},
		"addressType":      {Immutable: true, Absent: "EXTERNAL"},
		"description":      {Immutable: true},
		"ipVersion":        {Immutable: true, Absent: "IPV4"},
		"ipv6EndpointType": {Immutable: true},
		"networkTier":      {Immutable: true, Absent: "PREMIUM"},
		"prefixLength":     {Immutable: true},
		"purpose":          {Immutable: true},
		"ipCollectionRef":  {To: "ipCollection", Ref: "ComputePublicDelegatedPrefix", Immutable: true},
		"networkRef":       {To: "network", Ref: "ComputeNetwork", Immutable: true},
		"subnetworkRef":    {To: "subnetwork", Ref: "ComputeSubnetwork", Immutable: true},
	},
	Outputs: "creationTimestamp labelFingerprint selfLink users",
	Status:  driver.Fields{"observedState": {Only: "address"}},
}
