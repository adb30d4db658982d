package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

const (
	lateTopic = `{"apiVersion": "pubsub.cnrm.cloud.google.com/v1beta1", "kind": "PubSubTopic",
		"metadata": {"name": "refunds", "namespace": "dev"}}`
	earlySubscription = `{"apiVersion": "pubsub.cnrm.cloud.google.com/v1beta1", "kind": "PubSubSubscription",
		"metadata": {"name": "refunder", "namespace": "dev"}, "spec": {"topicRef": {"name": "refunds"}}}`
)

// showWaking applies a dependent before its referent, and times the gap between them.
func showWaking(ctx context.Context, stage *stage, cloud *sandboxctl.Client) error {
	heading("A subscription is applied before its topic")
	for _, step := range []struct{ manifest, reason string }{{earlySubscription, "DependencyNotFound"}, {lateTopic, "UpToDate"}} {
		file := filepath.Join(stageDir, "manifest.json")
		if err := os.WriteFile(file, []byte(step.manifest), 0o600); err != nil {
			return err
		}
		if _, err := stage.output(ctx, kubectl(), "apply", "--server-side", "-f", file); err != nil {
			return err
		}
		err := stage.await(ctx, func(e event) bool { return e.subject() == "PubSubSubscription dev/refunder" && e.Reason == step.reason })
		if err != nil {
			return err
		}
	}

	calls, err := cloud.Calls(ctx, 0)
	if err != nil {
		return err
	}
	created, started := calls.Writes().Matching("/topics/refunds"), calls.Matching("/subscriptions/refunder")
	if len(created) == 0 || len(started) == 0 {
		return errors.New("the cloud has no record of the two")
	}
	// Both times are those of an answer, so the second call's own latency comes off.
	fmt.Printf("  Its first call left %d ms after the topic was created.\n", (started[0].Time.Sub(created[0].Time) - latency).Milliseconds())
	return nil
}
