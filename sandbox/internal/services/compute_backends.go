package services

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	services := sim.Collection{
		API: "compute/v1", Name: "regionBackendServices", Asset: "compute.googleapis.com/RegionBackendService",
		NeedsFingerprint: true,
		Immutable:        []string{"network"},
		Output:           []string{"securityPolicy", "edgeSecurityPolicy"},
		InputOnly:        []string{"iap.oauth2ClientSecret"},
		Defaults: sim.Object{
			"affinityCookieTtlSec": 0, "connectionDraining.drainingTimeoutSec": 0, "loadBalancingScheme": "EXTERNAL",
			"sessionAffinity": "NONE", "timeoutSec": 30, "backends?.balancingMode": "UTILIZATION", "iap?.enabled": false,
		},
		Refs: []sim.Ref{
			{Field: "backends.group"}, {Field: "healthChecks"}, {Field: "network"}, {Field: "securityPolicy"}, {Field: "edgeSecurityPolicy"},
		},
		Prepare: prepareBackendService,
		Verbs:   map[string]sim.Handler{"setSecurityPolicy": attachSecurityPolicy("securityPolicy", "CLOUD_ARMOR")},
	}
	sim.Register(services)

	attachEdgePolicy := attachSecurityPolicy("edgeSecurityPolicy", "CLOUD_ARMOR_EDGE")
	services.Name, services.Asset = "backendServices", "compute.googleapis.com/BackendService"
	services.Verbs = map[string]sim.Handler{"setSecurityPolicy": services.Verbs["setSecurityPolicy"], "setEdgeSecurityPolicy": attachEdgePolicy}
	sim.Register(services)

	sim.Register(sim.Collection{
		API: "compute/v1", Name: "backendBuckets", Asset: "compute.googleapis.com/BackendBucket",
		Required: []string{"bucketName"},
		Output:   []string{"edgeSecurityPolicy"},
		Refs:     []sim.Ref{{Field: "bucketName", Service: "storage", Prefix: "b/", Weak: true}, {Field: "edgeSecurityPolicy"}},
		Prepare:  func(_ *sim.Call, _, next *sim.Resource) error { return prepareCDNPolicy(next.Data.Obj("cdnPolicy")) },
		Verbs:    map[string]sim.Handler{"setEdgeSecurityPolicy": attachEdgePolicy},
	})

	sim.Register(sim.Collection{
		API: "compute/v1", Name: "regionNetworkEndpointGroups", Asset: "compute.googleapis.com/NetworkEndpointGroup",
		Required: []string{"networkEndpointType"},
		Defaults: sim.Object{"size": 0},
		Refs:     []sim.Ref{{Field: "network"}, {Field: "subnetwork"}},
		Prepare:  prepareRegionalEndpointGroup,
	})
}

func attachSecurityPolicy(field, policyType string) sim.Handler {
	return sim.Edit(func(c *sim.Call, data sim.Object) error {
		link := c.Body.Str("securityPolicy")
		if policy := c.Find("compute", sim.NameIn(link)); policy != nil && policy.Data.Str("type") != policyType {
			return sim.Invalid("Invalid value for field 'securityPolicy': the %s must be of type %s.", field, policyType)
		}
		if data.Set(field, link); link == "" {
			data.Delete(field)
		}
		return nil
	})
}

func prepareBackendService(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if !isRegionalName(next.Name) {
		data.Default("port", 80)
		data.Default("portName", "http")
		data.Default("protocol", "HTTP")
	}
	if len(data.List("healthChecks")) > 1 {
		return sim.Invalid("Invalid value for field 'resource.healthChecks': at most one health check can be specified.")
	}
	if data.Has("logConfig.sampleRate") && data.Bool("logConfig.enable") {
		data.Default("logConfig.optionalMode", "EXCLUDE_ALL_OPTIONAL")
	}
	if iap := data.Obj("iap"); iap != nil {
		sum := sha256.Sum256([]byte(iap.Str("oauth2ClientSecret")))
		iap["oauth2ClientSecretSha256"] = hex.EncodeToString(sum[:])
	}
	groups := map[string]bool{}
	for _, backend := range data.Objects("backends") {
		group, mode := backend.Str("group"), backend.Str("balancingMode")
		switch passthrough := data.Str("loadBalancingScheme") == "INTERNAL"; {
		case group == "" || groups[group]:
			return sim.Invalid("Invalid value for field 'resource.backends': each needs a group of its own.")
		case strings.Contains(group, "/zones/") && !data.Has("healthChecks"):
			return sim.Invalid("Invalid value for field 'resource.healthChecks': zonal backends need a health check.")
		case passthrough && mode != "CONNECTION":
			return sim.Invalid("Invalid value for field 'balancingMode': '%s'. It must be CONNECTION for an INTERNAL backend service.", mode)
		case !passthrough:
			backend.Default("capacityScaler", 1)
		}
		if mode == "UTILIZATION" && strings.Contains(group, "/instanceGroups/") {
			backend.Default("maxUtilization", 0.8)
		}
		groups[group] = true
	}
	return prepareCDNPolicy(data.Obj("cdnPolicy"))
}

func prepareCDNPolicy(policy sim.Object) error {
	if policy == nil {
		return nil
	}
	policy.Default("cacheMode", "CACHE_ALL_STATIC")
	mode := policy.Str("cacheMode")
	for field, seconds := range map[string]int{"clientTtl": 3600, "defaultTtl": 3600, "maxTtl": 86400} {
		if mode == "CACHE_ALL_STATIC" || mode == "FORCE_CACHE_ALL" && field != "maxTtl" {
			policy.Default(field, seconds)
		} else if policy.Int(field) != 0 {
			return sim.Invalid("Invalid value for field 'resource.cdnPolicy': a TTL is set that the cache mode %s does not take.", mode)
		}
	}
	if policy.Has("negativeCachingPolicy") && !policy.Bool("negativeCaching") {
		return sim.Invalid("Invalid value for field 'resource.cdnPolicy.negativeCachingPolicy': negativeCaching must be enabled.")
	}
	return nil
}

func prepareRegionalEndpointGroup(_ *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	if (data.Str("networkEndpointType") == "SERVERLESS") != (countPresentFields(data, "appEngine", "cloudFunction", "cloudRun") == 1) {
		return sim.Invalid("A SERVERLESS network endpoint group, and no other, takes exactly one of appEngine, cloudFunction and cloudRun.")
	}
	if (data.Str("networkEndpointType") == "PRIVATE_SERVICE_CONNECT") != data.Has("pscTargetService") {
		return sim.Invalid("A PRIVATE_SERVICE_CONNECT network endpoint group, and no other, takes a pscTargetService.")
	}
	return nil
}
