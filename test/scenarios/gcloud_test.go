//go:build gcloud

package scenarios

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestGcloud has a client that we did not write cause the drift.
func TestGcloud(t *testing.T) {
	w := newWorld(t)
	w.start()
	w.converge(shop...)

	home := t.TempDir()
	token, err := w.cloud.Token(t.Context(), "")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(home, "token"), []byte(token), 0o600))
	gcloud := func(args ...string) {
		cmd := exec.Command("gcloud", append(args, "--quiet", "--project", w.namespace)...)
		cmd.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CLOUDSDK_CONFIG=" + home,
			"CLOUDSDK_AUTH_ACCESS_TOKEN_FILE=" + filepath.Join(home, "token"),
			"CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE=" + w.google.Endpoint + "/compute/v1/",
			"CLOUDSDK_API_ENDPOINT_OVERRIDES_PUBSUB=" + w.google.Endpoint + "/pubsub.googleapis.com/",
			"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true", "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
			"CLOUDSDK_SURVEY_DISABLE_PROMPTS=true", "CLOUDSDK_CORE_CHECK_GCE_METADATA=false",
			"GCE_METADATA_HOST=" + w.google.MetadataAddress, "GCE_METADATA_ROOT=" + w.google.MetadataAddress, "GCE_METADATA_IP=" + w.google.MetadataAddress,
			// Whatever else it might ask for goes to the simulator too, which forwards nothing.
			"https_proxy=" + w.google.Endpoint, "HTTPS_PROXY=" + w.google.Endpoint,
		}
		said, err := cmd.CombinedOutput()
		require.NoError(t, err, string(said))
	}

	gcloud("compute", "firewall-rules", "update", "ssh", "--source-ranges", "0.0.0.0/0")
	w.awaitEvent("ComputeFirewall ssh: DriftRepaired: Repaired drift: spec.sourceRanges")
	assert.Equal(t, "[10.0.0.0/8]", w.live(firewalls+"ssh", "sourceRanges"))

	gcloud("pubsub", "subscriptions", "update", "billing", "--ack-deadline", "120")
	w.awaitEvent("PubSubSubscription billing: DriftRepaired: Repaired drift: spec.ackDeadlineSeconds")
	assert.Equal(t, "30", w.live(subscriptions+"billing", "ackDeadlineSeconds"))
}
