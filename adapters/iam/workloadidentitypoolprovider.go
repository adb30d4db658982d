package iam

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var workloadIdentityPoolProvider = driver.Kind{
	Name:  "IAMWorkloadIdentityPoolProvider",
	API:   "iam/v1 projects.locations.workloadIdentityPools.providers",
	Path:  "projects/{project}/locations/{spec.location}/workloadIdentityPools/{spec.workloadIdentityPoolRef.id}/providers/{id}",
	Asset: "iam.googleapis.com/WorkloadIdentityPoolProvider",
	Plain: "attributeCondition attributeMapping description disabled displayName",
	Fields: driver.Fields{
		"projectRef":              driver.ProjectRef,
		"workloadIdentityPoolRef": {Ref: "IAMWorkloadIdentityPool", Required: true},

		"aws":           {Excludes: "oidc"},
		"aws.accountId": {Required: true},
		"aws.stsUri":    {Type: driver.Strings, Inert: "the IAM API has no such field"},

		"oidc":                  {Only: "allowedAudiences issuerUri", Excludes: "aws"},
		"oidc.issuerUri":        {Required: true},
		"oidc.allowedAudiences": {Set: true},
	},
	Outputs: "state",
	Hooks:   undeleting,
}
