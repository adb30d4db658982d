package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/holdfast-gcp/holdfast/adapters"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
	"github.com/holdfast-gcp/holdfast/state/files"
	"github.com/holdfast-gcp/holdfast/state/ledger"
)

type applyOptions struct {
	cloud     cloudFlags
	log       logFlags
	paths     []string
	project   string
	namespace string
	state     string
	timeout   time.Duration
}

func applyCommand() *cobra.Command {
	var o applyOptions
	cmd := &cobra.Command{
		Use:   "apply -f PATH",
		Short: "Reconcile manifests once, with no cluster",
		Long: `Make Google Cloud match the manifests, with the controller's own engine.

Namespaces and Secrets are taken from the files too. Nothing is ever deleted. A
resource whose id the server picks is created only with --state to remember it in.

The exit status is 0 when every object is Ready, and 1 as soon as waiting cannot
help those that are not, or at --timeout.`,
		Example: `  holdfast apply -f manifests/ --project my-project
  kustomize build hub | holdfast apply -f - --state hub.db`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	o.cloud.register(flags)
	o.log.register(flags, "error")
	flags.StringArrayVarP(&o.paths, "filename", "f", nil, "a file, a folder, or - for standard input; may be repeated")
	flags.StringVar(&o.project, "project", "", "the project of objects that name none, directly or through their Namespace")
	flags.StringVarP(&o.namespace, "namespace", "n", "default", "the namespace of objects that name none")
	flags.StringVar(&o.state, "state", "", "a ledger file, which remembers identities from one run to the next")
	flags.DurationVar(&o.timeout, "timeout", 30*time.Minute, "give up after this long")
	_ = cmd.MarkFlagRequired("filename") // it is defined just above
	return cmd
}

func (o *applyOptions) run(cmd *cobra.Command) (err error) {
	log, err := o.log.logger(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	rates, err := o.cloud.rates()
	if err != nil {
		return err
	}
	catalog, err := adapters.Catalog()
	if err != nil {
		return err
	}
	memory, err := ledger.Open(o.state, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, memory.Close()) }()

	progress := &progress{out: cmd.OutOrStdout()}
	source, err := files.Load(o.paths, cmd.InOrStdin(), files.Options{
		Kinds: catalog.Kinds(), Project: o.project, Namespace: o.namespace, Ledger: memory, OnEvent: progress.show,
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), o.timeout)
	defer cancel()
	cloud, err := gcp.NewClients(o.cloud.config())
	if err != nil {
		return err
	}
	if err := cloud.Check(ctx, engine.Principal{}); err != nil {
		return err
	}

	err = engine.New(engine.Config{
		Source: source, Ledger: memory, Adapters: catalog.Adapters(cloud), Rate: rates,
		Once: true, Forgetful: o.state == "", Log: log,
	}).Run(ctx)
	return errors.Join(err, summarise(ctx, source, cmd.OutOrStdout()))
}

// progress prints each Event as it happens.
type progress struct {
	mu  sync.Mutex
	out io.Writer
}

func (p *progress) show(obj *engine.Object, event engine.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if event.Reason != engine.DependencyNotReady {
		fmt.Fprintf(p.out, "%s: %s: %s\n", obj.Key, event.Reason, event.Message)
	}
}

// summarise returns an error that lists the objects that are not Ready, if there are any.
func summarise(ctx context.Context, source *files.Source, out io.Writer) error {
	objects := source.Objects()
	var faults []error
	for _, obj := range objects {
		if condition := obj.Condition; condition.Reason == "" {
			faults = append(faults, fmt.Errorf("%s: %s: not reached", source.Origin(obj.Key), obj.Key))
		} else if !obj.Ready() {
			faults = append(faults, fmt.Errorf("%s: %s: %s: %s", source.Origin(obj.Key), obj.Key, condition.Reason, condition.Message))
		}
	}
	if len(faults) == 0 {
		_, err := fmt.Fprintf(out, "%d of %d objects are Ready\n", len(objects), len(objects))
		return err
	}
	when := ""
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		when = " at the timeout"
	}
	return fmt.Errorf("%d of %d objects are not Ready%s:\n%w", len(faults), len(objects), when, errors.Join(faults...))
}
