package scenarios

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/cli"
	"github.com/holdfast-gcp/holdfast/sandbox"
)

var (
	upstreamCRDs = flag.String("crds", "", "a folder of Config Connector's own CRDs, to install in place of ours")

	scratch, binary string
	stopShared      = func() error { return nil }
)

// usedKinds are those that the scenarios install. A CRD costs the API server a
// tenth of a second and some megabytes.
var usedKinds = []string{
	"ComputeFirewall", "ComputeNetwork", "ComputeSubnetwork", "IAMPolicyMember", "IAMServiceAccount",
	"PubSubSchema", "PubSubSubscription", "PubSubTopic", "StorageBucket",
}

func TestMain(m *testing.M) {
	flag.Parse()
	code, err := runAll(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runAll(m *testing.M) (code int, err error) {
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		return 0, fmt.Errorf("KUBEBUILDER_ASSETS must hold kube-apiserver, etcd and kubectl; make test sees to that")
	}
	if scratch, err = os.MkdirTemp("", "scenarios"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)

	binary = filepath.Join(scratch, "holdfast")
	build := []string{"build", "-o", binary}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build = append(build, "-race")
	}
	if said, err := exec.Command("go", append(build, "../../cmd/holdfast")...).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building holdfast: %w\n%s", err, said)
	}
	code = m.Run()
	return code, stopShared()
}

func crds(kinds ...string) ([]byte, error) {
	if *upstreamCRDs == "" {
		return cli.CRDs(true, kinds...)
	}
	var all []byte
	for _, kind := range append(kinds, "ConfigConnector", "ConfigConnectorContext") {
		text, err := os.ReadFile(filepath.Join(*upstreamCRDs, kind+".yaml"))
		if err != nil {
			return nil, err
		}
		all = append(append(all, "\n---\n"...), text...)
	}
	return all, nil
}

// sharedCluster serves the scenarios that keep to namespaces of their own.
var sharedCluster = sync.OnceValues(func() (*sandbox.Kubernetes, error) {
	definitions, err := crds(usedKinds...)
	if err != nil {
		return nil, err
	}
	cluster, err := sandbox.StartKubernetes(sandbox.Config{Dir: scratch, CRDs: definitions})
	if err == nil {
		stopShared = cluster.Stop
	}
	return cluster, err
})

func ownCluster(t *testing.T, garbageCollection bool, kinds ...string) *sandbox.Kubernetes {
	definitions, err := crds(kinds...)
	require.NoError(t, err)
	cluster, err := sandbox.StartKubernetes(sandbox.Config{Dir: t.TempDir(), CRDs: definitions, GarbageCollection: garbageCollection})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, cluster.Stop()) })
	return cluster
}
