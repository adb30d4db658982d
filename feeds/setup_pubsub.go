package feeds

import (
	"context"
	"fmt"
	"net/http"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
)

// deletedTopic is where a subscription points once its topic has been deleted.
// A new topic of the old name does not get it back.
const deletedTopic = "_deleted-topic_"

func pubsubCall(resource string) gcp.Request {
	return gcp.Request{Host: "pubsub" + googleDomain, Path: "v1/" + resource}
}

func (j *job) inspectTopic(ctx context.Context) (*flaw, error) {
	topic, err := j.get(ctx, pubsubCall(j.topic()))
	if err != nil || topic != nil {
		return nil, err
	}
	return &flaw{absent: true, mend: func(ctx context.Context) error {
		_, err := j.send(ctx, http.MethodPut, pubsubCall(j.topic()), engine.JSON{})
		return err
	}}, nil
}

func (j *job) inspectSubscription(ctx context.Context) (*flaw, error) {
	live, err := j.get(ctx, pubsubCall(j.subscription()))
	switch {
	case err != nil:
		return nil, err
	case live == nil:
		return &flaw{absent: true, mend: j.createSubscription}, nil
	}
	if use := foreignUse(live, j.topic()); use != "" {
		return &flaw{problem: use, remedy: "it may be in use, so delete it yourself or choose another --name"}, nil
	}
	// No policy at all means the default, which expires.
	expiration, explicit := live["expirationPolicy"].(engine.JSON)
	switch {
	case live["topic"] == deletedTopic:
		return &flaw{problem: "its topic was deleted", mend: j.replaceSubscription}, nil
	case live["detached"] == true:
		return &flaw{problem: "it was detached from its topic", mend: j.replaceSubscription}, nil
	case len(j.inherited) > 0:
		return &flaw{problem: "it lacks the grants of the one it replaced", mend: j.restoreGrants}, nil
	case !explicit || expiration["ttl"] != nil:
		return &flaw{problem: "it expires when idle", mend: j.stopExpiry}, nil
	}
	return nil, nil
}

// foreignUse says why a subscription is not one that Setup could have made.
func foreignUse(live engine.JSON, topic string) string {
	if live["topic"] != topic && live["topic"] != deletedTopic {
		return fmt.Sprintf("it belongs to the topic %v", live["topic"])
	}
	if filter, _ := live["filter"].(string); filter != "" {
		return "it has a filter"
	}
	for _, delivery := range []string{"pushConfig", "bigqueryConfig", "cloudStorageConfig"} {
		if config, _ := live[delivery].(engine.JSON); config["pushEndpoint"] != nil || config["table"] != nil || config["bucket"] != nil {
			return "it delivers elsewhere, by its " + delivery
		}
	}
	return ""
}

func (j *job) createSubscription(ctx context.Context) error {
	_, err := j.send(ctx, http.MethodPut, pubsubCall(j.subscription()), engine.JSON{
		"topic":            j.topic(),
		"expirationPolicy": engine.JSON{},
		// The sweep has long since found whatever an older hint would name.
		"messageRetentionDuration": "86400s",
		"retryPolicy":              engine.JSON{"minimumBackoff": "1s", "maximumBackoff": "60s"},
	})
	if err != nil {
		return err
	}
	return j.restoreGrants(ctx)
}

// replaceSubscription keeps the grants, or the controller would lose its access.
func (j *job) replaceSubscription(ctx context.Context) error {
	policy, err := j.policy(ctx, j.subscription())
	if err != nil {
		return err
	}
	j.inherited, _ = policy["bindings"].([]any)
	if _, err := j.send(ctx, http.MethodDelete, pubsubCall(j.subscription()), nil); err != nil {
		return err
	}
	return j.createSubscription(ctx)
}

func (j *job) restoreGrants(ctx context.Context) error {
	if len(j.inherited) == 0 {
		return nil
	}
	policy, err := j.policy(ctx, j.subscription())
	if err != nil {
		return err
	}
	if err := j.addBindings(ctx, j.subscription(), policy, j.inherited...); err != nil {
		return err
	}
	j.inherited = nil
	return nil
}

func (j *job) stopExpiry(ctx context.Context) error {
	_, err := j.send(ctx, http.MethodPatch, pubsubCall(j.subscription()), engine.JSON{
		"subscription": engine.JSON{"expirationPolicy": engine.JSON{}},
		"updateMask":   "expirationPolicy",
	})
	return err
}
