package services

import (
	"regexp"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	registerBothScopes("regionTargetHttpProxies", sim.Collection{
		API: "compute/v1", Name: "targetHttpProxies", Asset: "compute.googleapis.com/TargetHttpProxy",
		NeedsFingerprint: true,
		Required:         []string{"urlMap"},
		Refs:             []sim.Ref{{Field: "urlMap"}},
		Prepare:          func(_ *sim.Call, _, next *sim.Resource) error { return checkSameScope(next, "urlMap") },
	})
	registerBothScopes("regionTargetHttpsProxies", sim.Collection{
		API: "compute/v1", Name: "targetHttpsProxies", Asset: "compute.googleapis.com/TargetHttpsProxy",
		NeedsFingerprint: true,
		Required:         []string{"urlMap"},
		Defaults:         sim.Object{"quicOverride": "NONE", "tlsEarlyData": "DISABLED"},
		Refs: []sim.Ref{
			{Field: "urlMap"}, {Field: "sslPolicy"},
			{Field: "sslCertificates", Except: regexp.MustCompile(`^(https:)?//certificatemanager\.googleapis\.com/`)},
		},
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			if countPresentFields(next.Data, "sslCertificates", "certificateMap", "serverTlsPolicy") == 0 {
				return sim.Invalid("Invalid value for field 'resource.sslCertificates': at least one must be specified.")
			}
			return checkSameScope(next, "urlMap")
		},
	})
	registerBothScopes("regionTargetTcpProxies", sim.Collection{
		API: "compute/v1", Name: "targetTcpProxies", Asset: "compute.googleapis.com/TargetTcpProxy",
		Required: []string{"service"},
		Defaults: sim.Object{"proxyHeader": "NONE"},
		Refs:     []sim.Ref{{Field: "service"}},
		Prepare:  func(_ *sim.Call, _, next *sim.Resource) error { return checkSameScope(next, "service") },
	})
}

// computeScopeOf is "global" or "regions/R".
func computeScopeOf(link string) string {
	segments := strings.Split(sim.NameIn(link), "/")
	return strings.Join(segments[min(2, len(segments)):max(min(2, len(segments)), len(segments)-2)], "/")
}

func checkSameScope(r *sim.Resource, field string) error {
	if link := r.Data.Str(field); strings.Contains(link, "/") && computeScopeOf(link) != computeScopeOf(r.Name) {
		return sim.Invalid("Invalid value for field 'resource.%s': '%s'. It must be in the same scope as '%s'.", field, link, r.Name)
	}
	return nil
}
