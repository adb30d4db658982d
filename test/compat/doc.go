// Package compat checks holdfast against Config Connector's own CRDs, samples and
// public repositories. These are not part of this repository: "make compat" runs
// the tests, under the build tag compat, on the folder in HOLDFAST_COMPAT.
package compat
