// Package iam declares the IAM kinds: accounts and their keys, roles, identity
// pools, and the four kinds that share a resource's policy.
package iam

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind {
	return driver.InGroup("iam",
		auditConfig, partialPolicy, policyMember, wholePolicy,
		customRole, serviceAccount, serviceAccountKey, workloadIdentityPool, workloadIdentityPoolProvider,
	)
}
