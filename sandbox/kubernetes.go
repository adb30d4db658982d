package sandbox

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// Kubernetes is a real kube-apiserver and etcd, with RBAC and no nodes.
type Kubernetes struct {
	// Kubeconfig is the path of an administrator's kubeconfig, and RESTConfig the same access.
	Kubeconfig string
	RESTConfig *rest.Config

	environment *envtest.Environment
	certDir     string
	controllers *exec.Cmd
}

// Without a logger envtest complains, with a stack trace. Two SetLogger calls at once would race.
var silenceEnvtest = sync.OnceFunc(func() { ctrllog.SetLogger(logr.Discard()) })

// StartKubernetes starts a control plane from the programs in
// KUBEBUILDER_ASSETS, installs config.CRDs and writes config.Dir/kubeconfig.
func StartKubernetes(config Config) (_ *Kubernetes, err error) {
	silenceEnvtest()
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := os.Stat(filepath.Join(assets, program)); err != nil || assets == "" {
			return nil, fmt.Errorf("no %s in KUBEBUILDER_ASSETS (%q): set it to a folder that holds kube-apiserver and etcd", program, assets)
		}
	}
	dir, err := config.makeDir()
	if err != nil {
		return nil, err
	}
	k := &Kubernetes{Kubeconfig: filepath.Join(dir, "kubeconfig"), environment: &envtest.Environment{
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}}
	// envtest deletes a folder of its own at every stop, and a restart needs the same keys.
	if k.certDir, err = os.MkdirTemp("", "holdfast-sandbox-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, k.Stop())
		}
	}()
	server := k.environment.ControlPlane.GetAPIServer()
	server.CertDir = k.certDir
	// Without this, open watches hold a shutdown up for a minute.
	server.Configure().Set("shutdown-send-retry-after", "true")

	if k.RESTConfig, err = k.environment.Start(); err != nil {
		return nil, fmt.Errorf("starting the control plane: %w", err)
	}
	if err := os.WriteFile(k.Kubeconfig, k.environment.KubeConfig, 0o600); err != nil {
		return nil, err
	}
	if err := k.InstallCRDs(config.CRDs); err != nil {
		return nil, err
	}
	if config.GarbageCollection {
		return k, k.startControllers(filepath.Join(assets, "kube-controller-manager"))
	}
	return k, nil
}

// InstallCRDs creates or updates the CRDs of a multi-document YAML, and waits until they are served.
func (k *Kubernetes) InstallCRDs(manifests []byte) error {
	var crds []*apiextensions.CustomResourceDefinition
	reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(manifests)))
	for {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		crd := new(apiextensions.CustomResourceDefinition)
		if err := errors.Join(err, yaml.Unmarshal(document, crd)); err != nil {
			return fmt.Errorf("reading the CRDs: %w", err)
		}
		if crd.Kind != "" {
			crds = append(crds, crd)
		}
	}
	if _, err := envtest.InstallCRDs(k.RESTConfig, envtest.CRDInstallOptions{CRDs: crds, MaxTime: 2 * time.Minute}); err != nil {
		return fmt.Errorf("installing the CRDs: %w", err)
	}
	return nil
}

func (k *Kubernetes) startControllers(program string) error {
	if _, err := os.Stat(program); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	controllers := exec.Command(program, "--kubeconfig="+k.Kubeconfig, "--controllers=namespace,garbagecollector",
		"--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400")
	if err := controllers.Start(); err != nil {
		return fmt.Errorf("starting kube-controller-manager: %w", err)
	}
	k.controllers = controllers
	return nil
}

// CollectsGarbage reports whether deleting a namespace or an owner cascades.
func (k *Kubernetes) CollectsGarbage() bool { return k.controllers != nil }

// RestartAPIServer stops kube-apiserver and starts it on the same address, with the same data and keys.
func (k *Kubernetes) RestartAPIServer() error {
	server := k.environment.ControlPlane.GetAPIServer()
	if err := server.Stop(); err != nil {
		return fmt.Errorf("stopping kube-apiserver: %w", err)
	}
	if err := server.Start(); err != nil {
		return fmt.Errorf("restarting kube-apiserver: %w", err)
	}
	return nil
}

// Stop ends the control plane and discards its data.
func (k *Kubernetes) Stop() error {
	if k.controllers != nil {
		// It keeps no state, and its exit status is that of the kill.
		_ = k.controllers.Process.Kill()
		_ = k.controllers.Wait()
		k.controllers = nil
	}
	return errors.Join(k.environment.ControlPlane.Stop(), os.RemoveAll(k.certDir))
}
