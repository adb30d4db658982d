package privateca

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var pool = driver.Kind{
	Name:  "PrivateCACAPool",
	API:   "privateca/v1 projects.locations.caPools",
	Path:  "projects/{project}/locations/{spec.location}/caPools/{id}",
	Asset: "privateca.googleapis.com/CaPool",
	Plain: "publishingOptions",
	Fields: driver.Fields{
		driver.Labels: {},
		"projectRef":  driver.ProjectRef,
		"tier":        {Immutable: true},

		"issuancePolicy.passthroughExtensions.knownExtensions": {Set: true},
		// No limit on the path is not the same as a limit of 0.
		"issuancePolicy.baselineValues.caOptions.maxIssuerPathLength":     {Presence: true},
		"issuancePolicy.baselineValues.caOptions.zeroMaxIssuerPathLength": zeroPathLength,
	},
	Status: driver.Fields{"externalRef": {As: "{name}"}},
	Hooks:  driver.Hooks{Prepare: applyZeroPathLength("issuancePolicy.baselineValues.caOptions")},
}
