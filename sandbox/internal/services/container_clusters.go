package services

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

const (
	gkeRoot        = "https://container.googleapis.com/v1beta1/"
	gkeIDPattern   = `[a-z]([-a-z0-9]{0,38}[a-z0-9])?`
	gkeIPEndpoints = "controlPlaneEndpointsConfig.ipEndpointsConfig"
)

func init() {
	sim.Register(sim.Collection{
		API: "container/v1beta1", Name: "projects.locations.clusters",
		Asset: "container.googleapis.com/Cluster", AssetName: "{private.assetName}", AuditName: "{private.assetName}",
		NameField: "{id}", IDPattern: gkeIDPattern,
		InputOnly: []string{"masterAuth.password", "masterAuth.clientCertificateConfig.issueClientCertificate", "ipAllocationPolicy.useRoutes"},
		KeepZero: []string{
			gkeIPEndpoints + ".enabled", gkeIPEndpoints + ".enablePublicEndpoint", gkeIPEndpoints + ".authorizedNetworksConfig.gcpPublicCidrsAccessEnabled",
			"networkConfig.defaultEnablePrivateNodes", "networkConfig.enableCiliumClusterwideNetworkPolicy", "networkConfig.disableL4LbFirewallReconciliation",
		},
		Refs: []sim.Ref{
			{Field: "network", Service: "compute", Prefix: "projects/{project}/global/networks/"},
			{Field: "subnetwork", Service: "compute"},
			{Field: "ipAllocationPolicy.additionalIpRangesConfigs.subnetwork", Service: "compute"},
			{Field: "notificationConfig.pubsub.topic", Service: "pubsub", Weak: true},
		},
		Defaults: sim.Object{
			"status": "RUNNING", "autopilot": sim.Object{}, "legacyAbac": sim.Object{}, "binaryAuthorization": sim.Object{},
			"releaseChannel": sim.Object{"channel": "REGULAR"}, "shieldedNodes": sim.Object{"enabled": true},
			"databaseEncryption.state": "DECRYPTED", "defaultMaxPodsConstraint.maxPodsPerNode": "110",
			"loggingService": "logging.googleapis.com/kubernetes", "monitoringService": "monitoring.googleapis.com/kubernetes",
			"monitoringConfig.managedPrometheusConfig": sim.Object{"enabled": true}, "monitoringConfig.advancedDatapathObservabilityConfig": sim.Object{},
			"masterAuth.clusterCaCertificate": "c2FuZGJveA==", "securityPostureConfig.mode": "BASIC",

			"addonsConfig.gcePersistentDiskCsiDriverConfig": sim.Object{"enabled": true},
			"addonsConfig.kubernetesDashboard":              sim.Object{"disabled": true},
			"addonsConfig.networkPolicyConfig":              sim.Object{"disabled": true},

			"autoscaling.autoscalingProfile":                              "BALANCED",
			"autoscaling.autoprovisioningNodePoolDefaults.imageType":      "COS_CONTAINERD",
			"autoscaling.autoprovisioningNodePoolDefaults.serviceAccount": "default",
			"autoscaling.autoprovisioningNodePoolDefaults.management":     sim.Object{"autoRepair": true, "autoUpgrade": true},

			gkeIPEndpoints + ".enabled": true, "ipAllocationPolicy.stackType": "IPV4", "ipAllocationPolicy.additionalIpRangesConfigs?.status": "ACTIVE",
			"nodePoolDefaults.nodeConfigDefaults.loggingConfig.variantConfig.variant": "DEFAULT",
		},
		Prepare: prepareGKECluster,
		Saved:   addGKEDefaultPool,
		Render:  renderGKECluster,
		Verbs:   gkeClusterVerbs(),
	})
}

// whenGKEIdle allows a cluster one operation at a time, its pools' included.
func whenGKEIdle(handler sim.Handler) sim.Handler {
	return func(c *sim.Call) (sim.Object, error) {
		if cluster := strings.Join(strings.Split(c.Name, "/")[:6], "/"); c.Busy(cluster) {
			return nil, sim.Precondition("Cluster is running incompatible operation.").Because("CLUSTER_ALREADY_HAS_OPERATION")
		}
		return handler(c)
	}
}

// gkePlace returns the location in a name, its region, and the zones that nodes go in by default.
func gkePlace(name string) (location, region string, zones []string) {
	location = strings.Split(name, "/")[3]
	if strings.Count(location, "-") == 2 {
		return location, location[:strings.LastIndex(location, "-")], []string{location}
	}
	return location, location, []string{location + "-a", location + "-b", location + "-c"}
}

// gkeAssetName has "zones" for what is in a zone.
func gkeAssetName(name string) string {
	if location, region, _ := gkePlace(name); location != region {
		return strings.Replace(name, "/locations/", "/zones/", 1)
	}
	return name
}

func createGKECluster(c *sim.Call) (sim.Object, error) {
	asked := c.Payload()
	_, region, _ := gkePlace(c.Name)
	if subnetwork := asked.Str("subnetwork"); subnetwork != "" && !strings.Contains(subnetwork, "/") {
		asked["subnetwork"] = "projects/" + c.Project + "/regions/" + region + "/subnetworks/" + subnetwork
	}
	for older, newer := range map[string]string{
		"masterAuthorizedNetworksConfig":                 "authorizedNetworksConfig",
		"privateClusterConfig.enablePrivateEndpoint":     "enablePublicEndpoint",
		"privateClusterConfig.privateEndpointSubnetwork": "privateEndpointSubnetwork",
	} {
		if asked.Has(older) && asked.Has(gkeIPEndpoints+"."+newer) {
			return nil, sim.Invalid("It is invalid to specify both %s and %s.", older, newer)
		}
	}
	switch autopilot := asked.Bool("autopilot.enabled"); {
	case autopilot && (asked.Has("nodeConfig.machineType") || asked.Has("nodePools") || asked.Has("networkPolicy")):
		return nil, sim.Invalid("Autopilot manages the cluster's nodes and its network policy.")
	case !autopilot && asked.Int("initialNodeCount") == 0:
		return nil, sim.Invalid("Cluster.initial_node_count must be greater than zero.")
	case asked.Bool("ipAllocationPolicy.useIpAliases") && asked.Bool("ipAllocationPolicy.useRoutes"):
		return nil, sim.Invalid("use_routes cannot be true if use_ip_aliases is.")
	}
	return sim.Create(c)
}

func prepareGKECluster(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	if old == nil {
		if err := foundGKECluster(next); err != nil {
			return err
		}
	}
	lacksAddon := func(cluster sim.Object) bool {
		return cluster.Bool("networkPolicy.enabled") && cluster.Bool("addonsConfig.networkPolicyConfig.disabled")
	}
	switch encrypted := data.Str("databaseEncryption.state") != "DECRYPTED"; {
	case old != nil && lacksAddon(data) && !lacksAddon(old.Data):
		return sim.Precondition("The network policy addon must be enabled while network policy is.")
	case data.Bool("addonsConfig.configConnectorConfig.enabled") && !data.Has("workloadIdentityConfig.workloadPool"):
		return sim.Precondition("The Config Connector addon needs Workload Identity.")
	case encrypted != data.Has("databaseEncryption.keyName"):
		return sim.Invalid("database_encryption.key_name must be given if, and only if, the state is encrypted.")
	case data.Has("maintenancePolicy.window.dailyMaintenanceWindow") && data.Has("maintenancePolicy.window.recurringWindow"):
		return sim.Invalid("Only one kind of maintenance window can be set.")
	}
	if data.Bool("networkPolicy.enabled") {
		data.Default("networkPolicy.provider", "CALICO")
	}
	if old == nil || !sim.Equal(old.Data.Get("maintenancePolicy.window"), data.Get("maintenancePolicy.window")) {
		data.Set("maintenancePolicy.resourceVersion", c.NewNumber(8))
	}
	data.Default("maintenancePolicy.window.dailyMaintenanceWindow?.duration", "PT4H0M0S")
	for name := range data.Obj("maintenancePolicy.window.maintenanceExclusions") {
		if options := data.Obj("maintenancePolicy.window.maintenanceExclusions").Obj(name).Obj("maintenanceExclusionOptions"); options["scope"] == "NO_UPGRADES" {
			delete(options, "scope") // the enum's zero
		}
	}
	data.Set("labelFingerprint", sim.Fingerprint(data["resourceLabels"]))
	settleGKEComponents(data, "logging", "SYSTEM_COMPONENTS", "WORKLOADS")
	settleGKEComponents(data, "monitoring", "SYSTEM_COMPONENTS", "STORAGE", "HPA", "POD", "DAEMONSET", "DEPLOYMENT", "STATEFULSET", "CADVISOR", "KUBELET")
	settleGKEEndpoints(c, next)
	return checkGKEUpgradeSettings(data.Obj("autoscaling.autoprovisioningNodePoolDefaults.upgradeSettings"))
}

// foundGKECluster settles what is decided once, at creation.
func foundGKECluster(r *sim.Resource) error {
	data := r.Data
	location, region, zones := gkePlace(r.Name)
	version, err := gkeVersion(data.Str("initialClusterVersion"), gkeDefaultVersion)
	if err != nil {
		return err
	}
	r.Private["assetName"], r.Private["defaultPool"] = gkeAssetName(r.Name), data["nodeConfig"]
	data.Delete("nodeConfig")
	data.Default("locations", zones)
	data.Merge(sim.Object{"location": location, "zone": location, "selfLink": gkeRoot + gkeAssetName(r.Name), "initialClusterVersion": version, "currentMasterVersion": version})

	// A cluster that names no network is taken to have a default one.
	network := sim.NameIn(cmp.Or(data.Str("network"), "default"))
	if !strings.Contains(network, "/") {
		network = "projects/" + r.Project + "/global/networks/" + network
	}
	r.Private["network"] = network
	r.Private["subnetwork"] = cmp.Or(sim.NameIn(data.Str("subnetwork")), "projects/"+r.Project+"/regions/"+region+"/subnetworks/"+path.Base(network))

	pick := func(asked, base, size string) string {
		if asked = cmp.Or(asked, size); strings.HasPrefix(asked, "/") {
			return base + asked
		}
		return asked
	}
	pods := pick(cmp.Or(data.Str("ipAllocationPolicy.clusterIpv4CidrBlock"), data.Str("clusterIpv4Cidr")), "10.112.0.0", "/14")
	services := pick(data.Str("ipAllocationPolicy.servicesIpv4CidrBlock"), "34.118.224.0", "/20")
	data.Merge(sim.Object{"clusterIpv4Cidr": pods, "servicesIpv4Cidr": services})
	if !data.Bool("ipAllocationPolicy.useRoutes") {
		data.Obj("ipAllocationPolicy").Merge(sim.Object{"useIpAliases": true, "clusterIpv4CidrBlock": pods, "servicesIpv4CidrBlock": services})
	}
	if data.Bool("autopilot.enabled") {
		data.Set("autoscaling.enableNodeAutoprovisioning", true)
		data.Set("networkConfig.datapathProvider", "ADVANCED_DATAPATH")
		data.Default("workloadIdentityConfig.workloadPool", r.Project+".svc.id.goog")
	}
	return nil
}

// settleGKEComponents answers with the components in an order of GKE's own.
func settleGKEComponents(data sim.Object, signal string, defaults ...string) {
	components := signal + "Config.componentConfig.enableComponents"
	if data.Str(signal+"Service") == "none" {
		data.Delete(components)
		return
	}
	data.Default(components, defaults)
	data.Set(components, slices.Sorted(slices.Values(data.Strings(components))))
}

// settleGKEEndpoints fills in the addresses, and mirrors the settings in their deprecated places.
func settleGKEEndpoints(c *sim.Call, r *sim.Resource) {
	const private, public = "10.128.0.2", "203.0.113.7"
	data, ip := r.Data, r.Data.Obj(gkeIPEndpoints)
	endpoint := "gke-" + r.ID() + "-" + c.ProjectNumber(r.Project) + "." + data.Str("location") + ".gke.goog"
	data.Set("controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint", endpoint)
	if ip.Bool("enabled") {
		ip.Default("enablePublicEndpoint", !data.Bool("privateClusterConfig.enablePrivateEndpoint"))
		ip.Default("authorizedNetworksConfig", data["masterAuthorizedNetworksConfig"])
		ip.Default("authorizedNetworksConfig.gcpPublicCidrsAccessEnabled", true)
		ip.Merge(sim.Object{"privateEndpoint": private, "publicEndpoint": nil})
		if endpoint = private; ip.Bool("enablePublicEndpoint") {
			endpoint, ip["publicEndpoint"] = public, public
		}
	}
	data.Default("networkConfig.defaultEnablePrivateNodes", data.Get("privateClusterConfig.enablePrivateNodes"))
	data.Set("masterAuthorizedNetworksConfig", ip["authorizedNetworksConfig"])
	data.Merge(sim.Object{"endpoint": endpoint, "privateClusterConfig": sim.Object{
		"privateEndpoint": ip["privateEndpoint"], "publicEndpoint": ip["publicEndpoint"],
		"enablePrivateEndpoint": ip["enablePublicEndpoint"] == false, "enablePrivateNodes": data.Get("networkConfig.defaultEnablePrivateNodes"),
	}})
}

// renderGKECluster adds the pools, and as nodeConfig that of the first.
func renderGKECluster(c *sim.Call, r *sim.Resource, view sim.Object) {
	for _, field := range []string{"network", "subnetwork"} {
		view.Set("networkConfig."+field, r.Private[field])
		view.Set(field, path.Base(r.Private.Str(field)))
	}
	for _, pool := range c.Under(c.Service, r.Name+"/nodePools/") {
		view.Default("nodeConfig", pool.Data["config"])
		view.Default("currentNodeVersion", pool.Data["version"])
		view.Set("nodePools", append(view.List("nodePools"), c.View(pool)))
	}
}
