package container

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// nodeUpdates gives each field of a pool's update request its value. config is the
// API path of the nodeConfig.
func nodeUpdates(config string) map[string]value {
	return map[string]value{
		"imageType":              merged(config + ".imageType"),
		"fastSocket":             merged(config + ".fastSocket"),
		"loggingConfig":          merged(config + ".loggingConfig"),
		"resourceManagerTags":    merged(config + ".resourceManagerTags"),
		"windowsNodeConfig":      merged(config + ".windowsNodeConfig"),
		"kubeletConfig":          merged(config + ".kubeletConfig"),
		"containerdConfig":       merged(config + ".containerdConfig"),
		"workloadMetadataConfig": stated(config + ".workloadMetadataConfig"),
		"resourceLabels":         wrapped("labels", config+".resourceLabels"),
		"tags":                   wrapped("tags", config+".tags"),
		"taints":                 wrapped("taints", config+".taints"),
		"linuxNodeConfig": func(r *driver.Resource) any {
			linux := driver.Block(r.Merged(), config+".linuxNodeConfig")
			if driver.Get(linux, "swapConfig.enabled") == false {
				linux["swapConfig"] = driver.JSON{"enabled": false}
			}
			return linux
		},
	}
}

// updatePool is the verb that sends one field to the pool that a template names.
func updatePool(pool, field string, carried value) driver.Write {
	return func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
		return r.Call(ctx, driver.Call{Method: nodePools + ".update", Name: r.Expand(pool), Body: driver.JSON{field: carried(r)}})
	}
}

// isGKEs recognises the labels, metadata and taints that GKE puts on nodes by itself.
func isGKEs(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return strings.HasPrefix(key, "goog-") || strings.HasSuffix("."+domain, ".gke.io") || strings.HasPrefix(key, "cloud.google.com/gke-") ||
		slices.Contains([]string{"nvidia.com/gpu", "google.com/tpu", "kubernetes.io/arch", "node.kubernetes.io/os", "disable-legacy-endpoints", "serial-port-logging-enable"}, key)
}

// allowForAdditions keeps what GKE has added to a nodeConfig from looking like
// drift, which would cost a roll of the nodes.
func allowForAdditions(want, live driver.JSON) {
	for _, field := range []string{"labels", "metadata", "resourceLabels"} {
		maps.DeleteFunc(driver.Block(live, field), func(key string, _ any) bool { return isGKEs(key) && driver.Block(want, field)[key] == nil })
	}
	if scopes := driver.Elements(live, "oauthScopes"); scopes != nil {
		live["oauthScopes"] = slices.DeleteFunc(scopes, func(scope any) bool {
			return slices.Contains(addedScopes, scope) && !slices.Contains(driver.Elements(want, "oauthScopes"), scope)
		})
	}
	// An update replaces the taints, so GKE's have to be in it.
	for _, taint := range driver.Items(live, "taints") {
		isWanted := slices.ContainsFunc(driver.Items(want, "taints"), func(t driver.JSON) bool { return t["key"] == taint["key"] })
		if want["taints"] != nil && !isWanted && isGKEs(driver.Text(taint, "key")) {
			want["taints"] = append(driver.Elements(want, "taints"), taint)
		}
	}
	// GKE may answer with the newer spelling alone.
	if metadata := driver.Block(live, "workloadMetadataConfig"); metadata["nodeMetadata"] == nil && metadata["mode"] != nil {
		metadata["nodeMetadata"] = map[any]any{"GKE_METADATA": "GKE_METADATA_SERVER", "GCE_METADATA": "EXPOSE"}[metadata["mode"]]
	}
}
