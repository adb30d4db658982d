package iam

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var workloadIdentityPool = driver.Kind{
	Name:    "IAMWorkloadIdentityPool",
	API:     "iam/v1 projects.locations.workloadIdentityPools",
	Path:    "projects/{project}/locations/{spec.location}/workloadIdentityPools/{id}",
	Asset:   "iam.googleapis.com/WorkloadIdentityPool",
	Plain:   "description disabled displayName",
	Fields:  driver.Fields{"projectRef": driver.ProjectRef},
	Outputs: "state",
	Hooks:   undeleting,
}
