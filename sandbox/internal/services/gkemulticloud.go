package services

import (
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

// attachedMaskPaths are all that an update may name, in lower case and without underscores.
var attachedMaskPaths = []string{
	"annotations", "authorization.admingroups", "authorization.adminusers", "binaryauthorization.evaluationmode", "description",
	"loggingconfig.componentconfig.enablecomponents", "monitoringconfig.managedprometheusconfig.enabled", "platformversion",
	"proxyconfig.kubernetessecret.name", "proxyconfig.kubernetessecret.namespace", "securitypostureconfig.vulnerabilitymode",
	"monitoringconfig.cloudmonitoringconfig.enabled",
}

var (
	attachedFleetProject = regexp.MustCompile(`^projects/(\d+)$`)
	attachedPlatform     = regexp.MustCompile(`^(\d+\.\d+)\.\d+-gke\.\d+$`)
)

func init() {
	sim.Register(sim.Collection{
		API: "gkemulticloud/v1", Name: "projects.locations.attachedClusters",
		Asset: "gkemulticloud.googleapis.com/AttachedCluster", AssetName: "{numberName}",
		IDPattern: `[a-z]([-a-z0-9]{0,61}[a-z0-9])?`,
		Required:  []string{"distribution", "platformVersion", "oidcConfig.issuerUrl", "fleet.project"},
		Defaults:  sim.Object{"state": "RUNNING", "clusterRegion": "us-west-2", "monitoringConfig.managedPrometheusConfig": sim.Object{}},
		Prepare:   prepareAttachedCluster,
		Verbs:     map[string]sim.Handler{"patch": patchAttachedCluster},
	})
}

func prepareAttachedCluster(c *sim.Call, _, next *sim.Resource) error {
	data := next.Data
	fleet, platform := attachedFleetProject.FindStringSubmatch(data.Str("fleet.project")), attachedPlatform.FindStringSubmatch(data.Str("platformVersion"))
	switch {
	case fleet == nil:
		return sim.Invalid("fleet.project must be of the form projects/<project-number>.")
	case platform == nil:
		return sim.Invalid("Unsupported platform version %q.", data.Str("platformVersion"))
	case !slices.Contains([]string{"eks", "aks", "generic"}, data.Str("distribution")):
		return sim.Invalid("Unsupported distribution %q.", data.Str("distribution"))
	case !strings.HasPrefix(data.Str("oidcConfig.issuerUrl"), "https://"):
		return sim.Invalid("oidc_config.issuer_url must start with https://.")
	}
	host, membership := c.ProjectID(fleet[1]), "/locations/global/memberships/"+next.ID()
	data.Set("kubernetesVersion", platform[1])
	data.Set("fleet.membership", fleet[0]+membership)
	data.Set("workloadIdentityConfig", sim.Object{
		"issuerUri": data.Str("oidcConfig.issuerUrl"), "workloadPool": host + ".svc.id.goog",
		"identityProvider": "https://gkehub.googleapis.com/projects/" + host + membership,
	})
	return nil
}

func patchAttachedCluster(c *sim.Call) (sim.Object, error) {
	for path := range strings.SplitSeq(c.Query.Get("updateMask"), ",") {
		if !slices.Contains(attachedMaskPaths, strings.ToLower(strings.ReplaceAll(path, "_", ""))) {
			return nil, sim.Invalid("The update mask cannot hold %q.", path)
		}
	}
	return sim.Patch(c)
}
