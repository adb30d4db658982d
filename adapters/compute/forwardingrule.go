package compute

import (
	"context"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var forwardingRule = driver.Kind{
	Name: "ComputeForwardingRule",
	Forms: []driver.Form{
		{API: "compute/v1 globalForwardingRules", Path: "projects/{project}/global/forwardingRules/{id}", Asset: "compute.googleapis.com/GlobalForwardingRule"},
		{API: "compute/v1 forwardingRules", Path: "projects/{project}/regions/{spec.location}/forwardingRules/{id}", Asset: "compute.googleapis.com/ForwardingRule"},
	},
	Order: []string{"setTarget", "", "setLabels"}, // traffic first
	Plain: "allowGlobalAccess allowPscGlobalAccess",
	Fields: driver.Fields{
		driver.Labels:          {UpdatedBy: "setLabels", AfterCreate: true},
		"location":             {Required: true},
		"allPorts":             {Immutable: true},
		"backendServiceRef":    {To: "backendService", Ref: "ComputeBackendService", Immutable: true},
		"description":          {Immutable: true},
		"ipProtocol":           {To: "IPProtocol", Immutable: true},
		"ipVersion":            {Immutable: true},
		"isMirroringCollector": {Immutable: true},
		"loadBalancingScheme":  {Immutable: true},
		"metadataFilters":      {Immutable: true},
		"networkRef":           {To: "network", Ref: "ComputeNetwork", Immutable: true},
		"networkTier":          {Immutable: true, Absent: "PREMIUM"},
		"noAutomateDnsZone":    {Immutable: true, CreateOnly: true},
		"portRange":            {Immutable: true, Same: samePortRange},
		"ports":                {Immutable: true, Set: true},
		"serviceLabel":         {Immutable: true},
		"sourceIpRanges":       {Immutable: true, Set: true, Same: driver.SameRange},
		"subnetworkRef":        {To: "subnetwork", Ref: "ComputeSubnetwork", Immutable: true},

		"ipAddress":            {To: "IPAddress", OneOf: true, Immutable: true},
		"ipAddress.addressRef": {Ref: "ComputeAddress", As: "{status.observedState.address}"},
		"ipAddress.ip":         {Same: sameFrontendAddress},

		"serviceDirectoryRegistrations":           {Immutable: true, Only: "namespace service"},
		"serviceDirectoryRegistrations.namespace": {Computed: true},
		"serviceDirectoryRegistrations.service":   {Computed: true},

		"target":                      {OneOf: true, UpdatedBy: "setTarget"},
		"target.googleAPIsBundle":     {},
		"target.serviceAttachmentRef": {Ref: "ComputeServiceAttachment", Keywords: googleAPIBundles},
		"target.targetGRPCProxyRef":   {Ref: "ComputeTargetGRPCProxy", Keywords: googleAPIBundles},
		"target.targetHTTPProxyRef":   {Ref: "ComputeTargetHTTPProxy", Keywords: googleAPIBundles},
		"target.targetHTTPSProxyRef":  {Ref: "ComputeTargetHTTPSProxy", Keywords: googleAPIBundles},
		"target.targetSSLProxyRef":    {Ref: "ComputeTargetSSLProxy", Keywords: googleAPIBundles},
		"target.targetTCPProxyRef":    {Ref: "ComputeTargetTCPProxy", Keywords: googleAPIBundles},
		"target.targetVPNGatewayRef":  {Ref: "ComputeTargetVPNGateway", Keywords: googleAPIBundles},

		"target.memorystoreInstanceServiceAttachment":                        {Type: driver.Object, Convert: &attachmentByType},
		"target.memorystoreInstanceServiceAttachment.connectionType":         {},
		"target.memorystoreInstanceServiceAttachment.memorystoreInstanceRef": {To: "offered", Ref: "MemorystoreInstance", Pick: offeredAttachments, Required: true},
		"target.redisClusterServiceAttachment":                               {Type: driver.Object, Convert: &attachmentByType},
		"target.redisClusterServiceAttachment.connectionType":                {},
		"target.redisClusterServiceAttachment.redisClusterRef":               {To: "offered", Ref: "RedisCluster", Pick: offeredAttachments, Required: true},
	},
	Outputs: "baseForwardingRule creationTimestamp labelFingerprint pscConnectionStatus selfLink serviceName target",
	Status:  driver.Fields{"pscConnectionId": {Type: driver.String}, "externalRef": {As: "{name}"}},
	Hooks:   driver.Hooks{Adjust: matchFrontendAddress, Create: createForwardingRule},
}

// googleAPIBundles are the targets that name no resource. Manifests older than
// target.googleAPIsBundle give them as a proxy's external reference.
const googleAPIBundles = "all-apis vpc-sc"

func createForwardingRule(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	target := driver.Text(r.Want, "target")
	if slices.Contains(strings.Fields(googleAPIBundles), target) || strings.Contains(target, "/serviceAttachments/") {
		return r.Create(ctx) // the API refuses labels on a new Private Service Connect endpoint
	}
	return createOffering(ctx, r, "labels")
}
