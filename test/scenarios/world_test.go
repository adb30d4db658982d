package scenarios

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/feeds"
	"github.com/holdfast-gcp/holdfast/internal/cli"
	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
	"github.com/holdfast-gcp/holdfast/sandbox"
)

const patience = 2 * time.Minute

type JSON = map[string]any

// world is one scenario's cloud and controller, and its part of a cluster. Its
// namespace has no annotation, so that is its project too.
type world struct {
	*cluster
	t            *testing.T
	google       *sandbox.Google
	cloud        *sandboxctl.Client
	subscription string
	ledger       string
	flags        []string
	controller   *process
	mark         int
}

var worlds atomic.Int32

// newWorld has a namespace in the shared cluster. Its controller is not started.
func newWorld(t *testing.T) *world {
	t.Parallel()
	shared, err := sharedCluster()
	require.NoError(t, err)
	w := worldIn(t, shared)
	w.flags = []string{"--namespaces", w.namespace}
	return w
}

func worldIn(t *testing.T, kubernetes *sandbox.Kubernetes) *world {
	w := cloudOnly(t)
	w.cluster = connect(t, kubernetes, fmt.Sprintf("team-%03d", worlds.Add(1)))
	w.apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + w.namespace + "}}")
	report, err := cli.SetUpFeeds(t.Context(), feeds.Wiring{Scope: sandboxctl.Organization, Project: "hub-project", Endpoint: w.google.Endpoint})
	require.NoError(t, err)
	w.subscription = report.Subscription
	w.calls()
	return w
}

func cloudOnly(t *testing.T) *world {
	google, err := sandbox.StartGoogle()
	require.NoError(t, err)
	t.Cleanup(google.Stop)
	return &world{t: t, google: google, cloud: sandboxctl.New(google.Endpoint), ledger: filepath.Join(t.TempDir(), "ledger.db")}
}

// command is holdfast with nothing of the developer's own configuration or credentials.
func (w *world) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = w.t.TempDir()
	cmd.Env = append(w.google.Env(), "HOME="+cmd.Dir)
	if w.cluster != nil {
		cmd.Env = append(cmd.Env, "KUBECONFIG="+w.kubernetes.Kubeconfig, "HOLDFAST_SUBSCRIPTION="+w.subscription)
	}
	return cmd
}

// holdfast runs a command to its end.
func (w *world) holdfast(stdin string, args ...string) (said string, status int) {
	cmd := w.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	return finish(w.t, cmd)
}

func finish(t *testing.T, cmd *exec.Cmd) (said string, status int) {
	p := launch(t, cmd)
	select {
	case <-p.exited:
	case <-time.After(patience):
		t.Fatalf("%s did not end", cmd)
	}
	return p.output(), cmd.ProcessState.ExitCode()
}

type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	mu     sync.Mutex
	said   bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.said.Write(data)
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.said.String()
}

func launch(t *testing.T, cmd *exec.Cmd) *process {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p, p
	require.NoError(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // the status is in cmd.ProcessState
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.signal(os.Kill)
		said := p.output()
		assert.NotContains(t, said, "DATA RACE")
		assert.NotContains(t, said, "panic")
		if t.Failed() {
			t.Logf("%s said:\n%s", cmd, said[max(0, len(said)-12_000):])
		}
	})
	return p
}

func (p *process) signal(signal os.Signal) {
	_ = p.cmd.Process.Signal(signal) // it may have ended
	<-p.exited
}

func (w *world) launchController() {
	w.controller = launch(w.t, w.command(append([]string{"run", "--state", w.ledger, "--metrics-address", "127.0.0.1:0"}, w.flags...)...))
}

// start runs the controller, and waits until it has loaded the cluster.
func (w *world) start() {
	w.t.Helper()
	w.launchController()
	w.awaitLog("msg=watching")
}

func (w *world) stop() {
	w.t.Helper()
	w.controller.signal(syscall.SIGTERM)
	require.Zero(w.t, w.controller.cmd.ProcessState.ExitCode())
}

func (w *world) awaitLog(text string) {
	w.t.Helper()
	eventually(w.t, func(c *assert.CollectT) { assert.Contains(c, w.controller.output(), text) })
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, 50*time.Millisecond)
}

func (w *world) metrics() string {
	w.awaitLog("serving metrics")
	address := regexp.MustCompile(`serving metrics" address=(\S+)`).FindStringSubmatch(w.controller.output())[1]
	response, err := http.Get("http://" + address + "/metrics")
	require.NoError(w.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(w.t, err)
	return string(text)
}

// quiesce waits until every message is acknowledged and the controller has gone quiet.
func (w *world) quiesce() {
	w.t.Helper()
	last := -1
	require.Eventually(w.t, func() bool {
		unacknowledged, _ := w.google.Unacknowledged(w.subscription)
		count, _ := w.cloud.Mark(w.t.Context())
		quiet := unacknowledged == 0 && count == last
		last = count
		return quiet
	}, patience, time.Second)
}

// calls returns the controller's calls since the last time that it was asked.
func (w *world) calls() sandboxctl.Calls {
	calls, err := w.cloud.Calls(w.t.Context(), w.mark)
	require.NoError(w.t, err)
	w.mark += len(calls)
	return calls.Insiders()
}

// writes is calls, less the reads and the fetching of tokens, as "METHOD last/two status".
func (w *world) writes() (lines []string) {
	for _, call := range resourceCalls(w.calls()).Writes() {
		lines = append(lines, fmt.Sprint(call.Method, " ", filepath.Base(filepath.Dir(call.Path)), "/", filepath.Base(call.Path), " ", call.Status))
	}
	return lines
}

func resourceCalls(calls sandboxctl.Calls) sandboxctl.Calls {
	return calls.Where(func(call sandboxctl.Call) bool {
		return call.Host != "sts.googleapis.com" && call.Host != "iamcredentials.googleapis.com" && call.Host != "oauth2.googleapis.com"
	})
}

// do makes an outsider's call. In it, $P is the world's project.
func (w *world) do(call string, body any) JSON {
	w.t.Helper()
	method, address, _ := strings.Cut(call, " ")
	answer, err := w.cloud.Do(w.t.Context(), method, w.url(address), body)
	require.NoError(w.t, err)
	return answer
}

func (w *world) url(address string) string {
	if w.cluster == nil {
		return address
	}
	return strings.ReplaceAll(address, "$P", w.namespace)
}

// live reads a field past the controller; "(absent)" if there is no resource.
func (w *world) live(address, field string) string {
	answer, err := w.cloud.Get(w.t.Context(), w.url(address))
	if sandboxctl.StatusCode(err) == http.StatusNotFound {
		return absent
	}
	return fmt.Sprint(driver.Get(answer, field))
}

func (w *world) awaitLive(address, field, want string) {
	w.t.Helper()
	eventually(w.t, func(c *assert.CollectT) { assert.Equal(c, want, w.live(address, field), address) })
}

func (w *world) granted(resource, role, member string) bool {
	policy, _ := w.cloud.Policy(w.t.Context(), w.url(resource))
	return policy.Has(role, w.url(member))
}

const (
	absent = "(absent)"

	topics        = "pubsub.googleapis.com/v1/projects/$P/topics/"
	subscriptions = "pubsub.googleapis.com/v1/projects/$P/subscriptions/"
	networks      = "compute.googleapis.com/compute/v1/projects/$P/global/networks/"
	firewalls     = "compute.googleapis.com/compute/v1/projects/$P/global/firewalls/"
	project       = "cloudresourcemanager.googleapis.com/v1/projects/$P"
)
