package compute

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var targetHTTPProxy = driver.Kind{
	Name:  "ComputeTargetHTTPProxy",
	Forms: balancerForms("targetHttpProxies", "regionTargetHttpProxies", "TargetHttpProxy"),
	Fields: driver.Fields{
		"location":                {Required: true},
		"description":             {Immutable: true},
		"httpKeepAliveTimeoutSec": {Immutable: true},
		"proxyBind":               {Immutable: true},
		"urlMapRef":               {To: "urlMap", Ref: "ComputeURLMap", Required: true, UpdatedBy: "setUrlMap"},
	},
	Outputs: "creationTimestamp selfLink",
	Status:  driver.Fields{"proxyId": {To: "id"}},
}
