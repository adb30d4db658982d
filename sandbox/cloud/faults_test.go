package cloud_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

func TestRulesStrikeBeforeOrAfterTheWork(t *testing.T) {
	w := newWorld(t)
	w.faults(sandboxctl.Faults{Rules: []sandboxctl.Rule{
		{Method: "PUT", Path: "/early$", Status: 503, Times: 1},
		{Method: "PUT", Path: "/late$", Status: 504, Stage: sandboxctl.After},
		{Method: "PUT", Path: "/cut$", Drop: true, Stage: sandboxctl.After},
		{Host: "compute.googleapis.com", Status: 500, Stage: sandboxctl.InOperation},
	}})
	w.refused(503, "Injected", "PUT", pubsub+"topics/early", nil)
	w.do("PUT", pubsub+"topics/early", nil)
	w.refused(504, "Injected", "PUT", pubsub+"topics/late", nil)
	_, err := w.caller.Call(t.Context(), "PUT", pubsub+"topics/cut", nil)
	assert.Zero(t, sandboxctl.StatusCode(err))
	assert.Len(t, w.get(pubsub+"topics").List("topics"), 3)

	w.refused(500, "operation failed", "POST", compute+"global/networks", `{"name": "vpc", "autoCreateSubnetworks": false}`)
	w.refused(404, "not found", "GET", compute+"global/networks/vpc", nil)

	assert.ErrorContains(t, w.outsider.SetFaults(t.Context(), sandboxctl.Faults{Rules: []sandboxctl.Rule{{Path: "x"}}}), "does nothing")
}

func TestChanceIsSeeded(t *testing.T) {
	w := newWorld(t)
	run := func(seed uint64) (codes []int) {
		w.faults(sandboxctl.Faults{Seed: seed, Rules: []sandboxctl.Rule{{Status: 500, Probability: 0.5}}})
		for range 30 {
			_, err := w.caller.Get(t.Context(), project)
			codes = append(codes, sandboxctl.StatusCode(err))
		}
		return codes
	}
	assert.Equal(t, run(1), run(1))
	assert.NotEqual(t, run(1), run(2))
}

func TestQuotas(t *testing.T) {
	w := newWorld(t)
	w.faults(sandboxctl.Faults{Quotas: []sandboxctl.Quota{
		{Host: "pubsub.googleapis.com", Access: sandboxctl.Write, Limit: 1}, {Host: "compute.googleapis.com"},
	}})
	w.do("PUT", pubsub+"topics/one", nil)
	assert.Equal(t, "RATE_LIMIT_EXCEEDED", w.refused(429, "Quota", "PUT", pubsub+"topics/two", nil).Reason)
	w.get(pubsub + "topics/one")
	assert.Equal(t, "rateLimitExceeded", w.refused(403, "Quota", "GET", compute+"global/networks", nil).Reason)
	_, err := w.outsider.Get(t.Context(), compute+"global/networks")
	require.NoError(t, err)
}

func TestReadsThatLag(t *testing.T) {
	w := newWorld(t)
	const topic = pubsub + "topics/orders"
	w.faults(sandboxctl.Faults{HiddenAfterCreate: time.Hour})
	w.do("PUT", topic, `{"labels": {"v": "1"}}`)
	w.refused(404, "not found", "GET", topic, nil)
	assert.Empty(t, w.get(pubsub+"topics"))

	w.faults(sandboxctl.Faults{StaleReads: time.Hour})
	assert.Equal(t, "2", w.do("PATCH", topic, `{"updateMask": "labels", "topic": {"labels": {"v": "2"}}}`).Str("labels.v"))
	assert.Equal(t, "1", w.get(topic).Str("labels.v"))

	w.faults(sandboxctl.Faults{Unstored: []sandboxctl.Field{{Host: "pubsub.googleapis.com", Path: "labels.v"}}})
	w.do("PATCH", topic, `{"updateMask": "labels", "topic": {"labels": {"v": "3", "w": "3"}}}`)
	assert.Equal(t, map[string]any{"v": "2", "w": "3"}, w.get(topic)["labels"])
}
