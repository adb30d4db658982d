package services

import (
	"cmp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	maps := sim.Collection{
		API: "compute/v1", Name: "urlMaps", Asset: "compute.googleapis.com/UrlMap",
		NeedsFingerprint: true,
		Defaults:         sim.Object{},
		Refs:             []sim.Ref{{Field: "tests.service"}},
		Prepare:          prepareURLMap,
	}
	route := func(service, action, redirect string) {
		maps.Refs = append(maps.Refs, sim.Ref{Field: service},
			sim.Ref{Field: action + ".weightedBackendServices.backendService"}, sim.Ref{Field: action + ".requestMirrorPolicy.backendService"})
		maps.Defaults[optionalSteps(redirect)+"redirectResponseCode"] = "MOVED_PERMANENTLY_DEFAULT"
		maps.Defaults[optionalSteps(action+".retryPolicy")+"numRetries"] = 1
	}
	for _, at := range []string{"", "pathMatchers."} {
		route(at+"defaultService", at+"defaultRouteAction", at+"defaultUrlRedirect")
		maps.Refs = append(maps.Refs, sim.Ref{Field: at + "defaultCustomErrorResponsePolicy.errorService"})
	}
	for _, at := range []string{"pathMatchers.pathRules.", "pathMatchers.routeRules."} {
		route(at+"service", at+"routeAction", at+"urlRedirect")
	}
	registerBothScopes("regionUrlMaps", maps)
}

// optionalSteps spells a path for Defaults, to be followed only where it is present.
func optionalSteps(path string) string { return strings.ReplaceAll(path+".", ".", "?.") }

func countPresentFields(data sim.Object, fields ...string) int {
	return len(slices.DeleteFunc(fields, func(field string) bool { return !data.Has(field) }))
}

func checkOneRoute(in sim.Object, service, action, redirect string) error {
	if countPresentFields(in, service, action+".weightedBackendServices", redirect) != 1 || in.Has(action) && in.Has(redirect) {
		return sim.Invalid("Exactly one of %s, %s.weightedBackendServices and %s must be specified.", service, action, redirect)
	}
	return nil
}

func prepareURLMap(_ *sim.Call, _, next *sim.Resource) error {
	err := checkOneRoute(next.Data, "defaultService", "defaultRouteAction", "defaultUrlRedirect")
	matchers := map[string]bool{}
	for _, matcher := range next.Data.Objects("pathMatchers") {
		matchers[matcher.Str("name")] = true
		err = cmp.Or(err, checkOneRoute(matcher, "defaultService", "defaultRouteAction", "defaultUrlRedirect"))
		if matcher.Has("pathRules") && matcher.Has("routeRules") {
			return sim.Invalid("Only one of pathRules and routeRules can be specified in the path matcher '%s'.", matcher.Str("name"))
		}
		for _, rule := range append(matcher.Objects("pathRules"), matcher.Objects("routeRules")...) {
			err = cmp.Or(err, checkOneRoute(rule, "service", "routeAction", "urlRedirect"))
		}
	}
	for _, rule := range next.Data.Objects("hostRules") {
		if !matchers[rule.Str("pathMatcher")] {
			return sim.Invalid("Invalid value for field 'resource.hostRules.pathMatcher': there is no path matcher '%s'.", rule.Str("pathMatcher"))
		}
	}
	return err
}
