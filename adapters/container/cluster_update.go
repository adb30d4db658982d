package container

import (
	"context"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// clusterUpdates gives each field of a cluster's update request its value.
var clusterUpdates = map[string]value{
	"desiredAddonsConfig":                  stated("addonsConfig"),
	"desiredAuthenticatorGroupsConfig":     stated("authenticatorGroupsConfig"),
	"desiredAutopilotWorkloadPolicyConfig": merged("autopilot.workloadPolicyConfig"),
	"desiredBinaryAuthorization":           stated("binaryAuthorization"),
	"desiredClusterTelemetry":              merged("clusterTelemetry"),
	"desiredCostManagementConfig":          merged("costManagementConfig"),
	"desiredIdentityServiceConfig":         merged("identityServiceConfig"),
	"desiredK8sBetaApis":                   merged("enableK8sBetaApis"),
	"desiredLocations":                     merged("locations"),
	"desiredLoggingConfig":                 merged("loggingConfig"),
	"desiredMasterVersion":                 merged("initialClusterVersion"),
	"desiredMeshCertificates":              merged("meshCertificates"),
	"desiredMonitoringConfig":              stated("monitoringConfig"),
	"desiredNotificationConfig":            merged("notificationConfig"),
	"desiredPodSecurityPolicyConfig":       merged("podSecurityPolicyConfig"),
	"desiredProtectConfig":                 merged("protectConfig"),
	"desiredReleaseChannel":                merged("releaseChannel"),
	"desiredResourceUsageExportConfig":     merged("resourceUsageExportConfig"),
	"desiredSecurityPostureConfig":         merged("securityPostureConfig"),
	"desiredShieldedNodes":                 merged("shieldedNodes"),
	"desiredVerticalPodAutoscaling":        merged("verticalPodAutoscaling"),
	"desiredWorkloadIdentityConfig":        stated("workloadIdentityConfig"),

	"desiredAdditionalIpRangesConfig":             wrapped("additionalIpRangesConfigs", "ipAllocationPolicy.additionalIpRangesConfigs"),
	"desiredDefaultEnablePrivateNodes":            merged("networkConfig.defaultEnablePrivateNodes"),
	"desiredDefaultSnatStatus":                    merged("networkConfig.defaultSnatStatus"),
	"desiredDisableL4LbFirewallReconciliation":    merged("networkConfig.disableL4LbFirewallReconciliation"),
	"desiredEnableCiliumClusterwideNetworkPolicy": merged("networkConfig.enableCiliumClusterwideNetworkPolicy"),
	"desiredEnableFqdnNetworkPolicy":              merged("networkConfig.enableFqdnNetworkPolicy"),
	"desiredGatewayApiConfig":                     merged("networkConfig.gatewayApiConfig"),
	"desiredInTransitEncryptionConfig":            merged("networkConfig.inTransitEncryptionConfig"),
	"desiredIntraNodeVisibilityConfig":            wrapped("enabled", "networkConfig.enableIntraNodeVisibility"),
	"desiredL4ilbSubsettingConfig":                wrapped("enabled", "networkConfig.enableL4ilbSubsetting"),
	"desiredPrivateIpv6GoogleAccess":              merged("networkConfig.privateIpv6GoogleAccess"),
	"desiredServiceExternalIpsConfig":             merged("networkConfig.serviceExternalIpsConfig"),

	"desiredGcfsConfig":                            merged("nodePoolDefaults.nodeConfigDefaults.gcfsConfig"),
	"desiredNodePoolLoggingConfig":                 merged("nodePoolDefaults.nodeConfigDefaults.loggingConfig"),
	"desiredNodePoolAutoConfigNetworkTags":         merged("nodePoolAutoConfig.networkTags"),
	"desiredNodePoolAutoConfigResourceManagerTags": merged("nodePoolAutoConfig.resourceManagerTags"),

	"desiredClusterAutoscaling": desiredAutoscaling,
	"desiredDatabaseEncryption": desiredEncryption,
	updateEndpoints:             desiredEndpoints,
}

func clusterVerbs() map[string]driver.Write {
	verbs := map[string]driver.Write{
		"telemetry services": setTelemetryServices, "pod ranges": setPodRanges, "setLegacyAbac": setLegacyAbac, "setMasterAuth": setMasterAuth,
	}
	for field, carried := range clusterUpdates {
		verbs[field] = func(ctx context.Context, r *driver.Resource) (driver.Result, error) {
			return updateCluster(ctx, r, driver.JSON{field: carried(r)})
		}
	}
	poolUpdates := nodeUpdates("nodeConfig")
	poolUpdates["nodeVersion"] = merged("nodeVersion")
	for field, carried := range poolUpdates {
		verbs[field] = updatePool("{name}/nodePools/"+defaultPool, field, carried)
	}
	return verbs
}

// updateCluster fails if the cluster has changed since the read whose values the update repeats.
func updateCluster(ctx context.Context, r *driver.Resource, update driver.JSON) (driver.Result, error) {
	if etag := r.Live["etag"]; etag != nil {
		update["etag"] = etag
	}
	return r.Call(ctx, driver.Call{Method: "update", Body: driver.JSON{"update": update}})
}

func desiredAutoscaling(r *driver.Resource) any {
	autoscaling := driver.Block(r.Merged(), "autoscaling")
	forStrategy(driver.Block(autoscaling, "autoprovisioningNodePoolDefaults.upgradeSettings"))
	if driver.Get(r.Want, "autoscaling.enableNodeAutoprovisioning") == false && driver.Get(r.Want, "autoscaling.resourceLimits") == nil {
		delete(autoscaling, "resourceLimits") // they go with auto-provisioning
	}
	return autoscaling
}

func desiredEncryption(r *driver.Resource) any {
	encryption := driver.Block(r.Merged(), "databaseEncryption")
	if encryption["state"] == "DECRYPTED" {
		delete(encryption, "keyName")
	}
	return encryption
}

func desiredEndpoints(r *driver.Resource) any {
	endpoints := driver.Block(r.Merged(), "controlPlaneEndpointsConfig")
	if driver.Get(r.Want, ipEndpoints+".enabled") == false && driver.Get(endpoints, "ipEndpointsConfig.enabled") == false {
		endpoints["ipEndpointsConfig"] = driver.JSON{"enabled": false}
	}
	return endpoints
}

// setTelemetryServices sends both, since GKE takes the one omitted for its default.
func setTelemetryServices(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	next := r.Merged()
	return updateCluster(ctx, r, driver.JSON{"desiredLoggingService": next["loggingService"], "desiredMonitoringService": next["monitoringService"]})
}

// setPodRanges says which ranges come and which go, since GKE takes no whole list.
func setPodRanges(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	const names = "ipAllocationPolicy.additionalPodRangesConfig.podRangeNames"
	update := driver.JSON{}
	note := func(field string, in, notIn driver.JSON) {
		ranges := slices.DeleteFunc(slices.Clone(driver.Elements(in, names)), func(name any) bool { return slices.Contains(driver.Elements(notIn, names), name) })
		if len(ranges) > 0 {
			update[field] = driver.JSON{"podRangeNames": ranges}
		}
	}
	note("additionalPodRangesConfig", r.Want, r.Live)
	note("removedAdditionalPodRangesConfig", r.Live, r.Want)
	return updateCluster(ctx, r, update)
}

func setLegacyAbac(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	return r.Call(ctx, driver.Call{Method: "setLegacyAbac", Body: driver.Block(r.Want, "legacyAbac")})
}

func setMasterAuth(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	auth, action := driver.Block(r.Merged(), "masterAuth"), "SET_PASSWORD"
	delete(auth, "clientCertificateConfig")
	if driver.Text(auth, "username") != driver.Text(r.Live, "masterAuth.username") {
		action = "SET_USERNAME"
	}
	return r.Call(ctx, driver.Call{Method: "setMasterAuth", Body: driver.JSON{"action": action, "update": auth}})
}
