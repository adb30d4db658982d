package adapters

import "github.com/holdfast-gcp/holdfast/adapters/driver"

// referenceOnly holds the kinds that manifests refer to and holdfast does not
// reconcile. Those without a Group have no objects, and are given by external.
var referenceOnly = markReferenceOnly([]driver.Kind{
	{
		Name: "Project", Group: "resourcemanager",
		API: "cloudresourcemanager/v1 projects", Path: "projects/{id}",
		Asset:   "cloudresourcemanager.googleapis.com/Project",
		Aliases: []string{"//cloudresourcemanager.googleapis.com/projects/{projectNumber}"},
	},
	{
		Name: "Folder", Group: "resourcemanager",
		API: "cloudresourcemanager/v3 folders", Path: "folders/{id}",
		Asset: "cloudresourcemanager.googleapis.com/Folder",
	},
	{
		Name: "Organization",
		API:  "cloudresourcemanager/v1 organizations", Path: "organizations/{id}",
		Asset: "cloudresourcemanager.googleapis.com/Organization",
	},
	{Name: "BillingAccount", API: "cloudbilling/v1 billingAccounts", Path: "billingAccounts/{id}"},

	{
		Name: "KMSKeyRing", Group: "kms",
		API: "cloudkms/v1 projects.locations.keyRings", Path: "projects/{project}/locations/{spec.location}/keyRings/{id}",
	},
	{
		Name: "KMSCryptoKey", Group: "kms",
		API: "cloudkms/v1 projects.locations.keyRings.cryptoKeys", Path: "{spec.keyRingRef}/cryptoKeys/{id}",
		Fields: driver.Fields{"keyRingRef": {Ref: "KMSKeyRing"}},
	},
	{
		Name: "BigQueryDataset", Group: "bigquery",
		API: "bigquery/v2 datasets", Path: "projects/{project}/datasets/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},
	{
		Name: "BigQueryTable", Group: "bigquery",
		API: "bigquery/v2 tables", Path: "projects/{project}/datasets/{spec.datasetRef.id}/tables/{id}",
		Spellings: []string{"{project}:{spec.datasetRef.id}.{id}"},
		Fields:    driver.Fields{"datasetRef": {Ref: "BigQueryDataset"}},
	},
	{
		Name: "NetworkConnectivityInternalRange", Group: "networkconnectivity",
		API: "networkconnectivity/v1", Path: "projects/{project}/locations/{spec.location}/internalRanges/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},

	// What load balancers are built on.
	{Name: "ComputeHTTPHealthCheck", Group: "compute", API: "compute/v1", Path: "projects/{project}/global/httpHealthChecks/{id}"},
	{Name: "ComputeTargetGRPCProxy", Group: "compute", API: "compute/v1", Path: "projects/{project}/global/targetGrpcProxies/{id}"},
	{Name: "ComputeTargetSSLProxy", Group: "compute", API: "compute/v1", Path: "projects/{project}/global/targetSslProxies/{id}"},
	{Name: "ComputeTargetVPNGateway", Group: "compute", API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/targetVpnGateways/{id}"},
	{Name: "ComputeInterconnectAttachment", Group: "compute", API: "compute/v1", Path: "projects/{project}/regions/{spec.region}/interconnectAttachments/{id}"},
	{Name: "ComputeNetworkEndpointGroup", Group: "compute", Forms: []driver.Form{
		{API: "compute/v1", Path: "projects/{project}/zones/{spec.location}/networkEndpointGroups/{id}"},
		{API: "compute/v1", Path: "projects/{project}/regions/{spec.location}/networkEndpointGroups/{id}"},
		{API: "compute/v1", Path: "projects/{project}/global/networkEndpointGroups/{id}"},
	}},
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
	{
		Name: "CloudFunctionsFunction", Group: "cloudfunctions",
		API: "cloudfunctions/v1", Path: "projects/{project}/locations/{spec.region}/functions/{id}",
		Fields: driver.Fields{"projectRef": driver.ProjectRef},
	},
	{Name: "IAPIdentityAwareProxyClient", Group: "iap", API: "iap/v1", Path: "identityAwareProxyClients/{id}"}, // only its id is used

	// Only their status is used.
	{Name: "MemorystoreInstance", Group: "memorystore"},
	{Name: "BigQueryConnectionConnection", Group: "bigqueryconnection"},
	{Name: "LoggingLogSink", Group: "logging"},
	{Name: "ServiceIdentity", Group: "serviceusage"},
	{Name: "SQLInstance", Group: "sql"},
})

func markReferenceOnly(kinds []driver.Kind) []driver.Kind {
	for i := range kinds {
		kinds[i].ReferenceOnly = true
	}
	return kinds
}
