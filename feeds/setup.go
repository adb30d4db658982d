package feeds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	asset "cloud.google.com/go/asset/apiv1"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/option"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
)

const (
	maxAttempts = 4
	// agentVisibility is how long a new service agent may be unknown to IAM.
	agentVisibility = 2 * time.Minute
)

// Setup creates or corrects the wiring, and writes nothing that is in order. It
// goes on past a part that fails, and then returns the Report with an error.
// On a dry run, a part that Setup would mend is no error.
func Setup(ctx context.Context, wiring Wiring) (Report, error) {
	report, stuck, err := survey(ctx, wiring, !wiring.DryRun)
	if err == nil && len(stuck) > 0 {
		err = fmt.Errorf("the feeds cannot be set up: %s", strings.Join(stuck, "; "))
	}
	return report, err
}

// Check names each part that is missing, wrong or unreadable, and what mends it.
// It writes nothing. Its error means that it could not start: see Report.OK.
func Check(ctx context.Context, wiring Wiring) (Report, error) {
	report, _, err := survey(ctx, wiring, false)
	return report, err
}

// job is one run over the wiring.
type job struct {
	Wiring
	client *gcp.Client
	assets *asset.Client

	// sinkWriter is the sink's identity, once the sink is known to exist.
	sinkWriter string
	// inherited holds the grants of a replaced subscription until the new one has them.
	inherited []any
}

// task looks after one part.
type task struct {
	part     Part
	resource string
	// after is the part that must be in order before this one is written.
	after Part
	// needs is the role that lets the caller read and write the part.
	needs   string
	inspect func(context.Context) (*flaw, error)
}

// flaw is what is amiss with a part.
type flaw struct {
	// problem is empty if the part is simply missing.
	problem string
	absent  bool
	// mend is nil where only a person should act, as remedy says.
	mend   func(context.Context) error
	remedy string
}

func (j *job) tasks() []task {
	pubsubAdmin := "roles/pubsub.admin on projects/" + j.Project
	consumer := "roles/serviceusage.serviceUsageConsumer on projects/" + j.Project
	assetOwner := fmt.Sprintf("roles/cloudasset.owner on %s, and roles/browser on a project scope, with %s", j.Scope, consumer)
	tasks := []task{
		{Topic, j.topic(), "", pubsubAdmin, j.inspectTopic},
		{Subscription, j.subscription(), Topic, pubsubAdmin, j.inspectSubscription},
	}
	if j.Subscriber != "" {
		tasks = append(tasks, task{SubscriberGrant, j.subscription(), Subscription, pubsubAdmin, j.inspectSubscriberGrant})
	}
	return append(tasks,
		task{FeedGrant, j.topic(), Topic, pubsubAdmin + ", with roles/browser and " + consumer, j.inspectFeedGrant},
		task{ResourceFeed, resourceFeed.name(j.Scope, j.Name), Topic, assetOwner, j.feedInspector(resourceFeed)},
		task{PolicyFeed, policyFeed.name(j.Scope, j.Name), Topic, assetOwner, j.feedInspector(policyFeed)},
		task{Sink, j.sink(), Topic, "roles/logging.configWriter on " + j.Scope, j.inspectSink},
		task{SinkGrant, j.topic(), Sink, pubsubAdmin, j.inspectSinkGrant},
	)
}

// survey goes through the tasks. It also returns a line for each part that
// another run would not mend.
func survey(ctx context.Context, wiring Wiring, write bool) (report Report, stuck []string, err error) {
	j, err := newJob(ctx, wiring)
	if err != nil {
		return Report{}, nil, err
	}
	defer j.assets.Close()

	report.Subscription = j.subscription()
	broken := map[Part]bool{}
	for _, t := range j.tasks() {
		step := Step{State: Skipped, Problem: fmt.Sprintf("it waits for the %s", t.after)}
		// Without the sink there is no identity to look for, even in a check.
		if !broken[t.after] || (!write && t.after != Sink) {
			if step, err = j.settle(ctx, t, write); err != nil {
				stuck = append(stuck, fmt.Sprintf("%s: %s; %s", t.part, step.Problem, step.Remedy))
			}
		}
		if ctx.Err() != nil {
			return report, nil, ctx.Err()
		}
		step.Part, step.Resource = t.part, t.resource
		broken[t.part] = err != nil || step.State == Skipped
		report.Steps, err = append(report.Steps, step), nil
	}
	return report, stuck, nil
}

func newJob(ctx context.Context, wiring Wiring) (*job, error) {
	wiring, err := wiring.complete()
	if err != nil {
		return nil, err
	}
	clients, err := gcp.NewClients(gcp.Config{Endpoint: wiring.Endpoint})
	if err != nil {
		return nil, err
	}
	if err := clients.Check(ctx, engine.Principal{}); err != nil {
		return nil, err
	}
	j := &job{Wiring: wiring, client: clients.For(engine.Principal{})}
	// Pub/Sub answers with the project's id, whatever it was asked with.
	if j.Project, err = j.client.ProjectID(ctx, j.Project); err != nil {
		return nil, err
	}
	// A feed publishes as the service agent of the project that pays for its creation.
	billed := clients.For(engine.Principal{BillingProject: j.Project})
	j.assets, err = asset.NewRESTClient(ctx, option.WithHTTPClient(billed.HTTP()), option.WithEndpoint("https://cloudasset"+googleDomain))
	return j, err
}

// errNotOurs marks a flaw that is left to a person.
var errNotOurs = errors.New("not ours to mend")

// settle inspects and mends a part, starting over after a passing failure.
func (j *job) settle(ctx context.Context, t task, write bool) (Step, error) {
	backoff := gax.Backoff{Initial: 200 * time.Millisecond, Max: 10 * time.Second}
	started := time.Now()
	for attempt := 1; ; attempt++ {
		step, err := j.attempt(ctx, t, write)
		if err == nil || errors.Is(err, errNotOurs) {
			return step, err
		}
		again := false
		switch engine.ClassOf(err) {
		case engine.Premature:
			again = time.Since(started) < agentVisibility
		case engine.Transient, engine.Stale, engine.Busy, engine.Throttled:
			again = attempt < maxAttempts
		}
		if !again || gax.Sleep(ctx, backoff.Pause()) != nil {
			return Step{State: Failed, Problem: err.Error(), Remedy: j.remedy(t, err)}, err
		}
	}
}

func (j *job) attempt(ctx context.Context, t task, write bool) (Step, error) {
	found, err := t.inspect(ctx)
	if err != nil || found == nil {
		return Step{State: InOrder}, err
	}
	before, after := Wrong, Corrected
	if found.absent {
		before, after = Missing, Created
	}
	switch {
	case found.mend == nil:
		return Step{State: before, Problem: found.problem, Remedy: found.remedy}, errNotOurs
	case !write:
		return Step{State: before, Problem: found.problem, Remedy: fmt.Sprintf("run `%s`, which needs %s", j.setupCommand(), t.needs)}, nil
	case found.absent:
		return Step{State: after}, found.mend(ctx)
	}
	return Step{State: after, Problem: found.problem}, found.mend(ctx)
}

func (j *job) remedy(t task, err error) string {
	switch {
	case gcp.HasReason(err, "SERVICE_DISABLED") || gcp.HasReason(err, "accessNotConfigured"):
		return "run `gcloud services enable cloudasset.googleapis.com cloudresourcemanager.googleapis.com " +
			"logging.googleapis.com pubsub.googleapis.com serviceusage.googleapis.com --project " + j.Project + "`"
	case engine.ClassOf(err) == engine.Denied:
		return "the caller needs " + t.needs
	case engine.ClassOf(err) == engine.NotFound:
		return fmt.Sprintf("check that %s and projects/%s exist", j.Scope, j.Project)
	case engine.ClassOf(err) == engine.Invalid:
		return "Google will refuse this until its cause is removed"
	}
	return "try again"
}

// get returns nil for what does not exist.
func (j *job) get(ctx context.Context, request gcp.Request) (engine.JSON, error) {
	request.Method = http.MethodGet
	found, err := j.client.Do(ctx, request)
	if engine.ClassOf(err) == engine.NotFound {
		return nil, nil
	}
	return found, err
}

func (j *job) send(ctx context.Context, method string, request gcp.Request, body engine.JSON) (engine.JSON, error) {
	request.Method, request.Body = method, body
	return j.client.Do(ctx, request)
}
