package feeds

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
)

const (
	publisherRole  = "roles/pubsub.publisher"
	subscriberRole = "roles/pubsub.subscriber"
)

func (j *job) inspectSubscriberGrant(ctx context.Context) (*flaw, error) {
	return j.inspectGrant(ctx, j.subscription(), subscriberRole, j.Subscriber)
}

func (j *job) inspectSinkGrant(ctx context.Context) (*flaw, error) {
	if j.sinkWriter == "" {
		return &flaw{absent: true, problem: "the sink has no identity yet", mend: func(context.Context) error {
			return engine.Errorf(engine.Invalid, "Cloud Logging gave the sink no writerIdentity")
		}}, nil
	}
	return j.inspectGrant(ctx, j.topic(), publisherRole, j.sinkWriter)
}

func (j *job) inspectFeedGrant(ctx context.Context) (*flaw, error) {
	number, err := j.client.ProjectNumber(ctx, j.Project)
	if err != nil {
		return nil, err
	}
	found, err := j.inspectGrant(ctx, j.topic(), publisherRole, "serviceAccount:service-"+number+"@gcp-sa-cloudasset.iam.gserviceaccount.com")
	if found != nil {
		grant := found.mend
		found.mend = func(ctx context.Context) error {
			if err := j.createAssetAgent(ctx); err != nil {
				return err
			}
			return grant(ctx)
		}
	}
	return found, err
}

// createAssetAgent makes Cloud Asset's service agent, unless it exists. IAM
// refuses a grant to an account that does not.
func (j *job) createAssetAgent(ctx context.Context) error {
	request := gcp.Request{
		Host: "serviceusage" + googleDomain,
		Path: "v1beta1/projects/" + j.Project + "/services/cloudasset" + googleDomain + ":generateServiceIdentity",
	}
	answer, err := j.send(ctx, http.MethodPost, request, nil)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, agentVisibility)
	defer cancel()
	backoff := gax.Backoff{Initial: 100 * time.Millisecond, Max: 5 * time.Second}
	status := gcp.Progress(request.Host, "v1beta1", j.Project, request.Path, answer)
	for status.Operation != "" {
		if err := gax.Sleep(ctx, backoff.Pause()); err != nil {
			return fmt.Errorf("waiting for Cloud Asset's service agent: %w", err)
		}
		if status, err = j.client.Poll(ctx, status.Operation); err != nil {
			return err
		}
	}
	return status.Failure
}

func (j *job) inspectGrant(ctx context.Context, resource, role, member string) (*flaw, error) {
	policy, err := j.policy(ctx, resource)
	if err != nil && engine.ClassOf(err) != engine.NotFound {
		return nil, err
	}
	if grants(policy, role, member) {
		return nil, nil
	}
	return &flaw{absent: true, problem: member + " lacks " + role, mend: func(ctx context.Context) error {
		if err != nil {
			return err // a policy that was not read must not be written
		}
		return j.addBindings(ctx, resource, policy, engine.JSON{"role": role, "members": []any{member}})
	}}, nil
}

// grants reports whether the member holds the role with no condition.
func grants(policy engine.JSON, role, member string) bool {
	bindings, _ := policy["bindings"].([]any)
	return slices.ContainsFunc(bindings, func(item any) bool {
		binding, _ := item.(engine.JSON)
		members, _ := binding["members"].([]any)
		return binding["role"] == role && binding["condition"] == nil && slices.ContainsFunc(members, func(held any) bool {
			name, _ := held.(string)
			return strings.EqualFold(name, member)
		})
	})
}

// policy reads version 3, the only one that shows conditions.
func (j *job) policy(ctx context.Context, resource string) (engine.JSON, error) {
	request := pubsubCall(resource + ":getIamPolicy")
	request.Query = url.Values{"options.requestedPolicyVersion": {"3"}}
	return j.send(ctx, http.MethodGet, request, nil)
}

// addBindings writes the policy back with its etag, so that no other grant can be
// lost. IAM merges bindings of the same role.
func (j *job) addBindings(ctx context.Context, resource string, policy engine.JSON, added ...any) error {
	bindings, _ := policy["bindings"].([]any)
	policy["bindings"], policy["version"] = slices.Concat(bindings, added), 3
	_, err := j.send(ctx, http.MethodPost, pubsubCall(resource+":setIamPolicy"), engine.JSON{"policy": policy})
	return err
}
