package compute

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var urlMap = driver.Kind{
	Name:    "ComputeURLMap",
	Forms:   balancerForms("urlMaps", "regionUrlMaps", "UrlMap"),
	Plain:   "description headerAction",
	Fields:  urlMapFields(),
	Outputs: "creationTimestamp fingerprint selfLink",
	Status:  driver.Fields{"mapId": {To: "id"}},
	Hooks:   driver.Hooks{Verbs: map[string]driver.Write{"": patchAmendedBy(keepOneDefaultRoute)}},
}

// routeFields declares the blocks that recur at each level of a URL map.
type routeFields driver.Fields

func urlMapFields() driver.Fields {
	f := routeFields{
		"location":       {Required: true},
		"hostRule":       {To: "hostRules", Set: true},
		"hostRule.hosts": {Set: true},

		"pathMatcher":                {To: "pathMatchers", KeyedBy: "name"},
		"pathMatcher.pathRule":       {To: "pathRules", Set: true, Omit: "customErrorResponsePolicy"}, // the longest path wins
		"pathMatcher.pathRule.paths": {Set: true},

		"pathMatcher.routeRules":         {KeyedBy: "priority", Omit: "customErrorResponsePolicy description"},
		"pathMatcher.routeRules.service": {Same: driver.SameLink},

		"test":                   {To: "tests", Set: true, Omit: "headers"},
		"test.expectedOutputURL": {To: "expectedOutputUrl"},
	}
	for _, level := range []string{"", "pathMatcher."} {
		f.service(level + "defaultService")
		f.action(level + "defaultRouteAction")
		f.redirect(level + "defaultUrlRedirect")
		f.errorPolicy(level + "defaultCustomErrorResponsePolicy")
	}
	for _, rule := range []string{"pathMatcher.pathRule.", "pathMatcher.routeRules."} {
		f.action(rule + "routeAction")
		f.redirect(rule + "urlRedirect")
	}
	f.service("pathMatcher.pathRule.service")
	f.service("test.service")
	return driver.Fields(f)
}

func (f routeFields) service(at string) {
	f[at] = driver.Field{OneOf: true}
	f[at+".backendBucketRef"] = driver.Field{Ref: "ComputeBackendBucket"}
	f[at+".backendServiceRef"] = driver.Field{Ref: "ComputeBackendService"}
}

func (f routeFields) action(at string) {
	service := driver.Field{To: "backendService", Ref: "ComputeBackendService"}
	f[at] = driver.Field{Only: "corsPolicy urlRewrite"}
	f[at+".requestMirrorPolicy"] = driver.Field{Omit: "mirrorPercent"}
	f[at+".requestMirrorPolicy.backendServiceRef"] = service
	f[at+".weightedBackendServices"] = driver.Field{KeyedBy: "backendService"}
	f[at+".weightedBackendServices.backendServiceRef"] = service
	f[at+".retryPolicy.numRetries"] = driver.Field{Default: 1}
	f[at+".retryPolicy.retryConditions"] = driver.Field{Set: true}
	for duration := range strings.FieldsSeq("timeout retryPolicy.perTryTimeout faultInjectionPolicy.delay.fixedDelay") {
		f[at+"."+duration+".seconds"] = driver.Field{Type: driver.String}
	}
}

func (f routeFields) redirect(at string) {
	f[at+".redirectResponseCode"] = driver.Field{Default: "MOVED_PERMANENTLY_DEFAULT", Absent: "MOVED_PERMANENTLY_DEFAULT"}
	f[at+".pathRedirect"] = driver.Field{Excludes: "prefixRedirect"}
	f[at+".prefixRedirect"] = driver.Field{Excludes: "pathRedirect"}
}

func (f routeFields) errorPolicy(at string) {
	f[at+".errorResponseRule"] = driver.Field{To: "errorResponseRules", Set: true}
	f[at+".errorResponseRule.matchResponseCodes"] = driver.Field{Set: true}
	f[at+".errorServiceRef"] = driver.Field{To: "errorService", Ref: "ComputeBackendBucket"}
}

// keepOneDefaultRoute removes the old default when a patch brings another sort of one.
func keepOneDefaultRoute(r *driver.Resource, patch driver.JSON) {
	const weighted = "defaultRouteAction.weightedBackendServices"
	switch {
	case patch["defaultUrlRedirect"] != nil:
		clearUnwanted(r, patch, "defaultService", "defaultRouteAction")
	case patch["defaultService"] != nil:
		clearUnwanted(r, patch, "defaultUrlRedirect", weighted)
	case len(driver.Items(patch, weighted)) > 0:
		clearUnwanted(r, patch, "defaultUrlRedirect", "defaultService")
	}
}
