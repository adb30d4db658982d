package container

import (
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// nodeConfig holds the fields of a pool's nodeConfig, and of the cluster's for its
// default pool. Their verbs are in nodeUpdates.
var nodeConfig = driver.Join(driver.Fields{
	"machineType":             {Immutable: true},
	"diskSizeGb":              {Immutable: true},
	"diskType":                {Immutable: true},
	"localSsdCount":           {Immutable: true},
	"preemptible":             {Immutable: true},
	"spot":                    {Immutable: true},
	"labels":                  {Immutable: true},
	"metadata":                {Immutable: true},
	"minCpuPlatform":          immutable(minCPUPlatform),
	"oauthScopes":             immutable(oauthScopes),
	"serviceAccountRef":       immutable(serviceAccountRef),
	"bootDiskKMSCryptoKeyRef": {To: "bootDiskKmsKey", Ref: "KMSCryptoKey", Immutable: true},
	"nodeGroupRef":            {To: "nodeGroup", Ref: "ComputeNodeGroup", As: "{id}", Immutable: true},

	"advancedMachineFeatures":        {Immutable: true, Only: "enableNestedVirtualization threadsPerCore"},
	"confidentialNodes":              {Immutable: true},
	"ephemeralStorageConfig":         {Immutable: true, Only: "localSsdCount"},
	"ephemeralStorageLocalSsdConfig": {Immutable: true, Only: "dataCacheCount localSsdCount"},
	"gcfsConfig":                     {Immutable: true},
	"gvnic":                          {Immutable: true},
	"hostMaintenancePolicy":          {Immutable: true, Only: "maintenanceInterval"},
	"localNvmeSsdBlockConfig":        {Immutable: true, Only: "localSsdCount"},
	"reservationAffinity":            {Immutable: true},
	"reservationAffinity.values":     {Set: true},
	"sandboxConfig":                  {Immutable: true, Only: declaredOnly},
	"sandboxConfig.sandboxType":      {Same: strings.EqualFold},
	"shieldedInstanceConfig":         {Immutable: true},

	"soleTenantConfig":                     {Immutable: true, Only: declaredOnly},
	"soleTenantConfig.nodeAffinity":        {To: "nodeAffinities", Set: true},
	"soleTenantConfig.nodeAffinity.values": {Set: true},

	"guestAccelerator":                             {To: "accelerators", Immutable: true, Set: true, Only: "gpuPartitionSize"},
	"guestAccelerator.type":                        {To: "acceleratorType", Required: true},
	"guestAccelerator.count":                       {To: "acceleratorCount", Required: true},
	"guestAccelerator.gpuDriverInstallationConfig": {Computed: true, Only: "gpuDriverVersion"},
	"guestAccelerator.gpuSharingConfig":            {},

	"imageType":           {UpdatedBy: "imageType", Same: strings.EqualFold},
	"fastSocket":          {UpdatedBy: "fastSocket"},
	"loggingVariant":      {UpdatedBy: "loggingConfig", To: "loggingConfig.variantConfig.variant", Absent: "DEFAULT"},
	"resourceLabels":      {UpdatedBy: "resourceLabels"},
	"resourceManagerTags": {UpdatedBy: "resourceManagerTags", To: "resourceManagerTags.tags"},
	"tags":                {UpdatedBy: "tags", Set: true},
	"taint":               {UpdatedBy: "taints", To: "taints", Set: true},

	"workloadMetadataConfig": {UpdatedBy: "workloadMetadataConfig"},

	"windowsNodeConfig":           {UpdatedBy: "windowsNodeConfig"},
	"windowsNodeConfig.osVersion": {Convert: &windowsVersion, Same: func(want, live string) bool { return want == longWindowsVersion(live) }},

	"kubeletConfig":                   {UpdatedBy: "kubeletConfig", Only: kubeletSettings},
	"kubeletConfig.cpuCfsQuotaPeriod": {Same: driver.SameDuration},
	"kubeletConfig.imageMinimumGcAge": {Same: driver.SameDuration},
	"kubeletConfig.imageMaximumGcAge": {Same: driver.SameDuration},

	"linuxNodeConfig":  {UpdatedBy: "linuxNodeConfig", Only: "cgroupMode sysctls"},
	"containerdConfig": {UpdatedBy: "containerdConfig"},
}, swapConfig.Under("linuxNodeConfig.swapConfig"), containerdConfig.Under("containerdConfig"))

const kubeletSettings = "cpuCfsQuota cpuManagerPolicy imageGcHighThresholdPercent imageGcLowThresholdPercent podPidsLimit"

var swapConfig = driver.Fields{
	"bootDiskProfile":                          {Excludes: "dedicatedLocalSsdProfile ephemeralLocalSsdProfile"},
	"bootDiskProfile.swapSizeGib":              {Excludes: "swapSizePercent"},
	"bootDiskProfile.swapSizePercent":          {Excludes: "swapSizeGib"},
	"dedicatedLocalSsdProfile":                 {Excludes: "bootDiskProfile ephemeralLocalSsdProfile"},
	"ephemeralLocalSsdProfile":                 {Excludes: "bootDiskProfile dedicatedLocalSsdProfile"},
	"ephemeralLocalSsdProfile.swapSizeGib":     {Excludes: "swapSizePercent"},
	"ephemeralLocalSsdProfile.swapSizePercent": {Excludes: "swapSizeGib"},
}

var containerdConfig = driver.Fields{
	"privateRegistryAccessConfig.certificateAuthorityDomainConfig.gcpSecretManagerCertificateConfig.secretRef": secretVersionRef("secretUri"),

	"registryHosts.hosts.capabilities":          {Set: true},
	"registryHosts.hosts.ca.secretRef":          secretVersionRef("gcpSecretManagerSecretUri"),
	"registryHosts.hosts.client.cert.secretRef": secretVersionRef("gcpSecretManagerSecretUri"),
	"registryHosts.hosts.client.key.secretRef":  secretVersionRef("gcpSecretManagerSecretUri"),
}

// What nodeConfig shares with the defaults for auto-provisioned pools.
var (
	minCPUPlatform    = driver.Field{Absent: "automatic", Default: "automatic", Same: strings.EqualFold}
	oauthScopes       = driver.Field{Set: true, Convert: driver.Scopes}
	serviceAccountRef = driver.Field{To: "serviceAccount", Ref: "IAMServiceAccount", As: "{email}", Keywords: "default", Absent: "default", Default: "default"}
)

func immutable(field driver.Field) driver.Field {
	field.Immutable = true
	return field
}

func secretVersionRef(to string) driver.Field {
	return driver.Field{To: to, Ref: "SecretManagerSecretVersion", As: "{status.name}"}
}

// windowsVersion takes OS_2022 for the API's OS_VERSION_LTSC2022.
var windowsVersion = driver.Conversion{
	Encode: func(version any) (any, error) { return longWindowsVersion(version.(string)), nil },
}

func longWindowsVersion(version string) string {
	return strings.Replace(version, "OS_20", "OS_VERSION_LTSC20", 1)
}

var (
	// defaultScopes let nodes pull images. The API's own default does not.
	defaultScopes = driver.ScopeURLs("storage-ro", "logging-write", "monitoring", "service-management", "service-control", "trace")
	// addedScopes are given to nodes by GKE, for logging and monitoring.
	addedScopes = driver.ScopeURLs("logging-write", "monitoring", "monitoring-write")
)
