// Package scenarios runs the holdfast binary against a real Kubernetes API server
// and the simulated cloud, and asserts the calls that it makes.
package scenarios
