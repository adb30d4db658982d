package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/holdfast-gcp/holdfast/adapters"
	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/feeds"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
	"github.com/holdfast-gcp/holdfast/internal/lease"
	"github.com/holdfast-gcp/holdfast/state/cluster"
	"github.com/holdfast-gcp/holdfast/state/ledger"
)

type runOptions struct {
	cloud    cloudFlags
	cluster  clusterFlags
	election electionFlags
	log      logFlags
	monitor  monitorFlags
	page     pageFlags
	scope    cluster.Options

	subscriptions    []string
	state            string
	workers          int
	confined         bool
	patience         time.Duration
	gkeCluster       string
	identityProvider string
}

func runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the controller",
		Long: `Reconcile the cluster's Config Connector objects until stopped.

Google credentials are the Application Default Credentials, unless a
ConfigConnector or ConfigConnectorContext names an account. Drift is heard of
through each --subscription (see "holdfast feeds setup"), and found by the sweep
within each object's interval in any case.

With --leader-elect one replica works and the others stand by. Each replica needs
a ledger of its own, and each --shard a subscription of its own.`,
		Example: `  holdfast run --subscription projects/hub/subscriptions/holdfast --state /var/lib/holdfast/ledger.db
  holdfast run --namespaces dev,qa --kinds PubSubTopic,PubSubSubscription
  holdfast run --leader-elect --lease-namespace holdfast-system --shard europe`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := o.log.logger(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			return o.run(cmd.Context(), log)
		},
	}
	flags := cmd.Flags()
	o.cloud.register(flags)
	o.cluster.register(flags)
	o.election.register(flags)
	o.log.register(flags, "info")
	o.monitor.register(flags)
	o.page.register(flags)
	flags.StringSliceVar(&o.subscriptions, "subscription", nil, "a Pub/Sub subscription, projects/P/subscriptions/S, that carries asset messages or audit entries; may be repeated")
	flags.StringVar(&o.state, "state", "holdfast.db", "the ledger file")
	flags.IntVar(&o.workers, "workers", 64, "the most objects worked on at once; a quarter are kept for drift")
	flags.StringSliceVar(&o.scope.Namespaces, "namespaces", nil, "reconcile in these namespaces only")
	flags.StringVar(&o.scope.NamespaceSelector, "namespace-selector", "", "reconcile only in namespaces whose labels match")
	flags.StringSliceVar(&o.scope.OnlyKinds, "kinds", nil, "reconcile these kinds only")
	flags.BoolVar(&o.confined, "forbid-cross-namespace-references", false, "refuse references by name to another namespace")
	flags.DurationVar(&o.patience, "feed-patience", 15*time.Minute, "flag a subscription that has not echoed our own writes for this long")
	flags.StringVar(&o.gkeCluster, "gke-cluster", "", "projects/P/locations/L/clusters/N, for Workload Identity; found out on GKE")
	flags.StringVar(&o.identityProvider, "workload-identity-provider", "", "off GKE, the pool provider that trusts this cluster's tokens")
	return cmd
}

func (o *runOptions) run(ctx context.Context, log *slog.Logger) (err error) {
	if o.workers < 1 {
		return errors.New("--workers must be at least 1")
	}
	rates, err := o.cloud.rates()
	if err != nil {
		return err
	}
	election, err := o.election.open(&o.cluster, log)
	if err != nil {
		return err
	}
	catalog, err := adapters.Catalog()
	if err != nil {
		return err
	}
	monitor := o.monitor.open(catalog)
	monitor.registry.MustRegister(election.gauge())

	var (
		controller *engine.Engine
		custody    *lease.Custody
	)
	if election.elector != nil {
		o.scope.Hold = func(ctx context.Context, namespaces []string) (map[string]string, error) {
			return custody.Hold(ctx, namespaces)
		}
	}
	source, cloud, err := o.connect(catalog, election, monitor, log)
	if err != nil {
		return err
	}
	receiver, err := feeds.NewReceiver(feeds.Config{
		Subscriptions: o.subscriptions, AssetTypes: catalog.AssetTypes(), Patience: o.patience,
		NoDefaultCredentials: o.cloud.endpoint != "", Log: log, Metrics: monitor.registry,
		Notify: func(ctx context.Context, hint engine.Hint) (int, error) {
			matched, err := controller.Notify(ctx, hint)
			// A leader that has been replaced must leave the message to its successor.
			return matched, cmp.Or(err, election.check())
		},
	})
	if err != nil {
		return err
	}
	memory, err := ledger.Open(o.state, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, memory.Close()) }()

	controller = engine.New(monitor.watchEngine(engine.Config{
		Source: credentialCheck{source, cloud}, Ledger: memory, Adapters: catalog.Adapters(cloud),
		Rate: rates, Workers: o.workers, Confined: o.confined, Log: log,
		Wrote: func(key engine.Key) {
			if len(catalog.AssetTypes(key.Kind)) > 0 {
				receiver.Wrote()
			}
		},
	}))
	if election.elector != nil {
		if custody, err = election.elector.Custody(memory, controller.Working); err != nil {
			return err
		}
	}

	log.Info("starting", "version", version(), "ledger", o.state)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return election.lead(groupCtx, func(ctx context.Context) error {
			work, ctx := errgroup.WithContext(ctx)
			work.Go(func() error { return controller.Run(ctx) })
			work.Go(func() error { return receiver.Run(ctx) })
			return work.Wait()
		})
	})
	shown := parts{catalog: catalog, source: source, engine: controller, receiver: receiver, ledger: memory, leading: election.leading, log: log}
	group.Go(func() error { return monitor.serve(groupCtx, shown) })
	group.Go(func() error { return o.page.serve(groupCtx, shown) })
	if err := group.Wait(); ctx.Err() == nil || !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// parts are those of a running controller that the metrics and the page show.
type parts struct {
	catalog  *driver.Catalog
	source   *cluster.Source
	engine   *engine.Engine
	receiver *feeds.Receiver
	ledger   *ledger.Ledger
	// leading is false on a standby, whose source, engine and receiver have not been started.
	leading func() bool
	log     *slog.Logger
}

// connect makes the clients of the cluster and of the cloud, whose identities come from the cluster.
func (o *runOptions) connect(catalog *driver.Catalog, election election, monitor *monitor, log *slog.Logger) (*cluster.Source, *gcp.Clients, error) {
	restConfig, err := o.cluster.restConfig()
	if err != nil {
		return nil, nil, err
	}
	config := o.cloud.config()
	if election.elector != nil {
		restConfig.Dial, config.Dial = election.elector.Dial, election.elector.Dial
	}
	o.scope.Kinds, o.scope.Shard, o.scope.Log = catalog.Referable(), o.election.lease.Shard, log
	source, err := cluster.New(restConfig, o.scope)
	if err != nil {
		return nil, nil, err
	}

	config.Cluster, config.Provider = o.gkeCluster, o.identityProvider
	config.KubernetesToken = func(ctx context.Context, p engine.Principal, audience string) (string, error) {
		return source.Token(ctx, p.Namespace, p.ServiceAccount, p.Account, audience)
	}
	config.Key = func(ctx context.Context, p engine.Principal) ([]byte, error) {
		secret, err := source.Secret(ctx, p.Namespace, p.KeySecret)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", engine.SecretKey(p.Namespace, p.KeySecret), err)
		}
		return secret.Data["key.json"], nil
	}
	cloud, err := gcp.NewClients(monitor.watchCloud(config))
	return source, cloud, err
}

// credentialCheck refuses to start without default credentials, once the cluster
// has shown that they are what calls will be made with.
type credentialCheck struct {
	*cluster.Source
	cloud *gcp.Clients
}

func (c credentialCheck) Start(ctx context.Context, changed func(engine.Key)) error {
	if err := c.Source.Start(ctx, changed); err != nil {
		return err
	}
	if tenant, _ := c.Tenant("default"); tenant.Principal != (engine.Principal{}) || tenant.Unmanaged != "" || tenant.Paused {
		return nil
	}
	return c.cloud.Check(ctx, engine.Principal{})
}
