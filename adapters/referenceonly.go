package adapters

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// referenceOnly holds the kinds that manifests refer to and holdfast does not
// reconcile, by group and name. Those without a Group have no objects, and are
// given by external. Of those without a Path, only the status is used.
var referenceOnly = markReferenceOnly([]driver.Kind{
	{Name: "BillingAccount", API: "cloudbilling/v1 billingAccounts", Path: "billingAccounts/{id}"},
	{
		Name: "Organization",
		API:  "cloudresourcemanager/v1 organizations", Path: "organizations/{id}",
		Asset: "cloudresourcemanager.googleapis.com/Organization",
	},

	{Name: "BigQueryConnectionConnection", Group: "bigqueryconnection"},

	{
		Name: "CertificateManagerCertificate", Group: "certificatemanager",
		API: "certificatemanager/v1", Path: "projects/{project}/locations/{spec.location}/certificates/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},
	{
		Name: "CertificateManagerCertificateMap", Group: "certificatemanager",
		API: "certificatemanager/v1", Path: "projects/{project}/locations/global/certificateMaps/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},

	{
		Name: "CloudFunctionsFunction", Group: "cloudfunctions",
		API: "cloudfunctions/v1", Path: "projects/{project}/locations/{spec.region}/functions/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},

	{Name: "ComputeHTTPHealthCheck", Group: "compute", API: "compute/v1", Path: "projects/{project}/global/httpHealthChecks/{id}"},
	{Name: "ComputeInterconnectAttachment", Group: "compute", API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/interconnectAttachments/{id}"},
	{
		Name: "ComputeNetworkEndpointGroup", Group: "compute",
		Forms: []driver.Form{
			{API: "compute/v1", Path: "projects/{project}/zones/{spec.location}/networkEndpointGroups/{id}"},
			{API: "compute/v1", Path: "projects/{project}/regions/{spec.location}/networkEndpointGroups/{id}"},
			{API: "compute/v1", Path: "projects/{project}/global/networkEndpointGroups/{id}"},
		},
	},
	{Name: "ComputeNodeGroup", Group: "compute", API: "compute/v1", Path: "projects/{project}/zones/{spec.zone}/nodeGroups/{id}"},
	{Name: "ComputePublicDelegatedPrefix", Group: "compute", API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/publicDelegatedPrefixes/{id}"},
	{Name: "ComputeSnapshot", Group: "compute", API: "compute/v1 snapshots", Path: "projects/{project}/global/snapshots/{id}"},
	{Name: "ComputeTargetGRPCProxy", Group: "compute", API: "compute/v1", Path: "projects/{project}/global/targetGrpcProxies/{id}"},
	{Name: "ComputeTargetPool", Group: "compute", API: "compute/v1 targetPools", Path: "projects/{project}/regions/{spec.region}/targetPools/{id}"},
	{Name: "ComputeTargetSSLProxy", Group: "compute", API: "compute/v1", Path: "projects/{project}/global/targetSslProxies/{id}"},
	{Name: "ComputeTargetVPNGateway", Group: "compute", API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/targetVpnGateways/{id}"},

	{Name: "IAPIdentityAwareProxyClient", Group: "iap", API: "iap/v1", Path: "identityAwareProxyClients/{id}"}, // only its id is used

	{
		Name: "KMSCryptoKeyVersion", Group: "kms",
		API: "cloudkms/v1", Path: "{spec.cryptoKeyRef}/cryptoKeyVersions/{id}",
		Fields: driver.Fields{"cryptoKeyRef": {Ref: "KMSCryptoKey"}},
	},

	{Name: "MemorystoreInstance", Group: "memorystore"},

	{
		Name: "MonitoringGroup", Group: "monitoring",
		API: "monitoring/v3", Path: "projects/{project}/groups/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},

	{
		Name: "NetworkConnectivityInternalRange", Group: "networkconnectivity",
		API: "networkconnectivity/v1", Path: "projects/{project}/locations/{spec.location}/internalRanges/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},

	{
		Name: "NetworkSecurityClientTLSPolicy", Group: "networksecurity",
		API: "networksecurity/v1", Path: "projects/{project}/locations/{spec.location}/clientTlsPolicies/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},
	{
		Name: "NetworkSecurityServerTLSPolicy", Group: "networksecurity",
		API: "networksecurity/v1", Path: "projects/{project}/locations/{spec.location}/serverTlsPolicies/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},

	{
		Name: "RecaptchaEnterpriseKey", Group: "recaptchaenterprise",
		API: "recaptchaenterprise/v1", Path: "projects/{project}/keys/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},
})

func markReferenceOnly(kinds []driver.Kind) []driver.Kind {
	for i := range kinds {
		kinds[i].ReferenceOnly = true
	}
	return kinds
}
