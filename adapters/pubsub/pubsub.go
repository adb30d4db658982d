// Package pubsub declares the Pub/Sub kinds.
package pubsub

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// Kinds returns the declarations.
func Kinds() []driver.Kind { return driver.InGroup("pubsub", schema, subscription, topic) }
