package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var sslPolicy = driver.Kind{
	Name:  "ComputeSSLPolicy",
	API:   "compute/v1 sslPolicies",
	Path:  "projects/{project}/global/sslPolicies/{id}",
	Asset: "compute.googleapis.com/SslPolicy",
	Fields: driver.Fields{
		"description":    {Immutable: true},
		"customFeatures": {Set: true},
		"minTlsVersion":  {Absent: "TLS_1_0"},
		"profile":        {Absent: "COMPATIBLE"},
	},
	Outputs: "creationTimestamp enabledFeatures fingerprint selfLink",
	Hooks: driver.Hooks{Verbs: map[string]driver.Write{"": patchAmendedBy(func(r *driver.Resource, patch driver.JSON) {
		if profile := patch["profile"]; profile != nil && profile != "CUSTOM" {
			clearUnwanted(r, patch, "customFeatures")
		}
	})}},
}
