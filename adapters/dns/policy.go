package dns

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var policy = driver.Kind{
	Name:    "DNSPolicy",
	API:     "dns/v1 policies",
	Path:    "projects/{project}/policies/{id}",
	Asset:   "dns.googleapis.com/Policy",
	Aliases: []string{"//dns.googleapis.com/projects/{project}/policies/{live.id}"},
	Plain:   "description enableInboundForwarding enableLogging",
	Fields: driver.Fields{
		"networks":            {Set: true},
		"networks.networkRef": networkURL,

		"alternativeNameServerConfig.targetNameServers":                {Set: true, Required: true},
		"alternativeNameServerConfig.targetNameServers.forwardingPath": {Default: "default", Absent: "default"},
	},
	Hooks: driver.Hooks{Verbs: map[string]driver.Write{"": replace}, Delete: detachAndDelete},
}

// detachAndDelete takes two steps, as a policy that applies to a network cannot be deleted.
func detachAndDelete(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	if len(driver.Items(r.Live, "networks")) == 0 {
		return r.Delete(ctx)
	}
	return driver.AndMore(r.Call(ctx, driver.Call{Method: "patch", Body: driver.JSON{"networks": []any{}}}))
}
