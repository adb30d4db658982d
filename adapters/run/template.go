package run

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// commonFields are those of both a service and a job.
var commonFields = driver.Fields{
	driver.Labels: {},
	"projectRef":  driver.ProjectRef,
	"launchStage": {Same: isAsMature},

	"binaryAuthorization.useDefault": {Excludes: "policy"},
	"binaryAuthorization.policy":     {Excludes: "useDefault"},
}

// templateFields are those that a revision and a task share.
var templateFields = driver.Join(probeFields.Under("containers.startupProbe", "containers.livenessProbe"), driver.Fields{
	"encryptionKeyRef":  {To: "encryptionKey", Ref: "KMSCryptoKey"},
	"serviceAccountRef": {To: "serviceAccount", Ref: "IAMServiceAccount", As: "{email}"},

	"containers":                     {Only: "args command dependsOn image volumeMounts workingDir"},
	"containers.name":                {Computed: true},
	"containers.ports":               {Computed: true},
	"containers.ports.name":          {Default: "http1"},
	"containers.ports.containerPort": {Default: 8080},
	"containers.startupProbe":        {Computed: true},
	"containers.resources":           {Computed: true},
	"containers.resources.limits":    {Computed: true, Default: driver.JSON{"cpu": "1000m", "memory": "512Mi"}, Same: sameQuantity},
	"containers.volumeMounts":        {KeyedBy: "mountPath"},

	"containers.env.valueSource.secretKeyRef.secretRef":  secretRef,
	"containers.env.valueSource.secretKeyRef.versionRef": versionRef,

	"volumes":                         {KeyedBy: "name"},
	"volumes.emptyDir":                {Presence: true},
	"volumes.emptyDir.medium":         {Default: "MEMORY"},
	"volumes.emptyDir.sizeLimit":      {Same: sameQuantity},
	"volumes.gcs.bucketRef":           {To: "bucket", Ref: "StorageBucket"},
	"volumes.secret.secretRef":        secretRef,
	"volumes.secret.items.versionRef": versionRef,

	"vpcAccess.connectorRef":                    {To: "connector", Ref: "VPCAccessConnector", Excludes: "networkInterfaces"},
	"vpcAccess.networkInterfaces":               {Excludes: "connector"},
	"vpcAccess.networkInterfaces.networkRef":    {To: "network", Ref: "ComputeNetwork", Computed: true},
	"vpcAccess.networkInterfaces.subnetworkRef": {To: "subnetwork", Ref: "ComputeSubnetwork", Computed: true},
	"vpcAccess.networkInterfaces.tags":          {Set: true},
})

var probeFields = driver.Fields{
	"failureThreshold": {Default: 3},
	"periodSeconds":    {Default: 10},
	"timeoutSeconds":   {Default: 1},
	"httpGet":          {Presence: true},
	"httpGet.path":     {Default: "/"},
	"httpGet.port":     {Computed: true},
	"tcpSocket":        {Presence: true},
	"tcpSocket.port":   {Computed: true},
	"grpc":             {Presence: true},
	"grpc.port":        {Computed: true},
}

var (
	secretRef = driver.Field{To: "secret", Ref: "SecretManagerSecret"}
	// The API takes a version's number or alias, and not its name.
	versionRef = driver.Field{To: "version", Ref: "SecretManagerSecretVersion", As: "{status.version}", Default: "latest", Convert: &driver.Conversion{
		Encode: func(value any) (any, error) {
			if name, given := value.(string); given {
				return path.Base(name), nil
			}
			return value, nil
		},
	}}
	sqlInstanceRefs = driver.Field{To: "instances", Ref: "SQLInstance", As: "{status.connectionName}", Set: true}
)

func sameQuantity(a, b string) bool {
	x, errX := resource.ParseQuantity(a)
	y, errY := resource.ParseQuantity(b)
	return errX == nil && errY == nil && x.Equal(y)
}

// isAsMature allows for the API's reporting the stage of the features in use,
// where the spec gives the earliest stage that they may be in.
func isAsMature(want, live string) bool {
	stages := []string{"ALPHA", "BETA", "GA"}
	return slices.Contains(stages, want) && slices.Index(stages, live) >= slices.Index(stages, want)
}
