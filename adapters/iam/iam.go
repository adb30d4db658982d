// Package iam declares the IAM kinds: accounts, and the grants in policies.
package iam

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("iam", policyMember, serviceAccount) }
