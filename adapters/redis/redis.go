// Package redis declares the kinds of redis.cnrm.cloud.google.com.
package redis

import (
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// Kinds returns the declarations. As in Config Connector, neither sends metadata.labels.
func Kinds() []driver.Kind { return driver.InGroup("redis", cluster, instance) }

// serving waits out every state but that of a working instance or cluster.
func serving(r *driver.Resource) error {
	if state := driver.Text(r.Live, "state"); state != "READY" && state != "ACTIVE" {
		return engine.Errorf(engine.Busy, "%s is %s", r.Name(), state)
	}
	return nil
}
