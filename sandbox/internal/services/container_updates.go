package services

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// gkeReplaced gives the part of a cluster that each field of a ClusterUpdate
// replaces, where that is not the field of the same name less "desired".
var gkeReplaced = map[string]string{
	"desiredAutopilotWorkloadPolicyConfig":         "autopilot.workloadPolicyConfig",
	"desiredClusterAutoscaling":                    "autoscaling",
	"desiredK8sBetaApis":                           "enableK8sBetaApis",
	"desiredGcfsConfig":                            "nodePoolDefaults.nodeConfigDefaults.gcfsConfig",
	"desiredNodePoolLoggingConfig":                 "nodePoolDefaults.nodeConfigDefaults.loggingConfig",
	"desiredNodePoolAutoConfigNetworkTags":         "nodePoolAutoConfig.networkTags",
	"desiredNodePoolAutoConfigResourceManagerTags": "nodePoolAutoConfig.resourceManagerTags",
}

// These have their own name in the cluster, or in its networkConfig.
var (
	gkeOwnFields = strings.Fields(`authenticatorGroupsConfig binaryAuthorization clusterTelemetry controlPlaneEndpointsConfig costManagementConfig
		databaseEncryption identityServiceConfig locations loggingConfig loggingService meshCertificates monitoringService notificationConfig
		podSecurityPolicyConfig protectConfig releaseChannel resourceUsageExportConfig securityPostureConfig shieldedNodes verticalPodAutoscaling
		workloadIdentityConfig`)
	gkeNetworkFields = strings.Fields(`defaultEnablePrivateNodes defaultSnatStatus disableL4LbFirewallReconciliation dnsConfig
		enableCiliumClusterwideNetworkPolicy enableFqdnNetworkPolicy gatewayApiConfig inTransitEncryptionConfig privateIpv6GoogleAccess
		serviceExternalIpsConfig`)
	// gkePairs are the only fields that one update may hold together, in sorted order.
	gkePairs = []string{"desiredLoggingService desiredMonitoringService", "additionalPodRangesConfig removedAdditionalPodRangesConfig"}
)

func gkeClusterVerbs() map[string]sim.Handler {
	return map[string]sim.Handler{
		"create":               createGKECluster,
		"delete":               whenGKEIdle(sim.Delete),
		"update":               whenGKEIdle(sim.Edit(updateGKECluster)),
		"setLegacyAbac":        gkeSetter("legacyAbac.enabled", "enabled", ""),
		"setNetworkPolicy":     gkeSetter("networkPolicy", "networkPolicy", ""),
		"setResourceLabels":    gkeSetter("resourceLabels", "resourceLabels", "labelFingerprint"),
		"setMaintenancePolicy": gkeSetter("maintenancePolicy.window", "maintenancePolicy.window", "maintenancePolicy.resourceVersion"),
		"setMasterAuth": func(*sim.Call) (sim.Object, error) {
			return nil, sim.Invalid("Basic authentication was removed for GKE cluster versions >= 1.19.")
		},
	}
}

// gkeSetter copies one field of the request, if the request's version, where there is one, is current.
func gkeSetter(to, from, version string) sim.Handler {
	return whenGKEIdle(sim.Edit(func(c *sim.Call, data sim.Object) error {
		if given := c.Body.Str(version); given != "" && given != data.Str(version) {
			return c.Stale(version)
		}
		data.Set(to, c.Body.Get(from))
		return nil
	}))
}

func updateGKECluster(c *sim.Call, data sim.Object) error {
	update := c.Body.Obj("update").Clone()
	if etag := update.Str("etag"); etag != "" && etag != data.Str("etag") {
		return c.Stale("etag")
	}
	maps.DeleteFunc(update, func(field string, value any) bool { return field == "etag" || value == nil })
	fields := slices.Sorted(maps.Keys(update))
	if len(fields) != 1 && !slices.Contains(gkePairs, strings.Join(fields, " ")) {
		return sim.Invalid("Exactly one update can be applied to a cluster with each request, and this one has %v.", fields)
	}
	if update.Has("desiredLoggingService") != update.Has("desiredMonitoringService") {
		return sim.Invalid("Request would implicitly change the logging or monitoring service. Please specify both.")
	}
	for _, field := range fields {
		if err := applyGKEUpdate(data, field, update); err != nil {
			return err
		}
	}
	return nil
}

func applyGKEUpdate(data sim.Object, field string, update sim.Object) error {
	const podRanges = "ipAllocationPolicy.additionalPodRangesConfig.podRangeNames"
	name := strings.TrimPrefix(field, "desired")
	name = strings.ToLower(name[:1]) + name[1:]
	switch {
	case gkeReplaced[field] != "":
		data.Set(gkeReplaced[field], update[field])
	case slices.Contains(gkeOwnFields, name):
		data.Set(name, update[field])
	case slices.Contains(gkeNetworkFields, name):
		data.Set("networkConfig."+name, update[field])
	case name == "addonsConfig" || name == "monitoringConfig":
		maps.Copy(data.Obj(name), update.Obj(field))
	case name == "intraNodeVisibilityConfig":
		data.Set("networkConfig.enableIntraNodeVisibility", update.Bool(field+".enabled"))
	case name == "l4ilbSubsettingConfig":
		data.Set("networkConfig.enableL4ilbSubsetting", update.Bool(field+".enabled"))
	case name == "additionalIpRangesConfig":
		data.Set("ipAllocationPolicy.additionalIpRangesConfigs", update.Get(field+".additionalIpRangesConfigs"))
	case name == "additionalPodRangesConfig":
		data.Set(podRanges, append(data.List(podRanges), update.List(field+".podRangeNames")...))
	case name == "removedAdditionalPodRangesConfig":
		data.Set(podRanges, slices.DeleteFunc(data.List(podRanges), func(kept any) bool { return slices.Contains(update.List(field+".podRangeNames"), kept) }))
	case name == "masterVersion":
		version, err := gkeVersion(update.Str(field), gkeDefaultVersion)
		data.Set("currentMasterVersion", version)
		return err
	default:
		return sim.Errorf(http.StatusNotImplemented, "The sandbox does not simulate the update %s.", field)
	}
	return nil
}

const (
	gkeDefaultVersion = "1.33.5-gke.1200"
	gkeLatestVersion  = "1.35.5-gke.1200"
)

var gkeVersionForm = regexp.MustCompile(`^1\.(\d+)(\.\d+)?(-gke\.\d+)?$`)

// gkeVersion resolves an alias such as "1.33" or "latest".
func gkeVersion(asked, byDefault string) (string, error) {
	switch parts := gkeVersionForm.FindStringSubmatch(asked); {
	case asked == "" || asked == "-":
		return byDefault, nil
	case asked == "latest":
		return gkeLatestVersion, nil
	case parts == nil:
		return "", sim.Invalid("Version %q is invalid.", asked)
	case parts[2] == "":
		return asked + ".5-gke.1200", nil
	case parts[3] == "":
		return asked + "-gke.1200", nil
	}
	return asked, nil
}

func gkeMinor(version string) int {
	minor, _ := strconv.Atoi(gkeVersionForm.FindStringSubmatch(version)[1]) // gkeVersion has checked it
	return minor
}
