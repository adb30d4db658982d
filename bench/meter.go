package main

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// reading is the lab's counters at one moment. They are taken from the kernel and
// the servers, so nothing rests on what a subject says of itself.
type reading struct {
	at time.Time
	usage
	simulator usage
	// mark is the length of the cloud's record of calls.
	mark int
	// objectWrites are patches and updates, which took writeTime in the API server.
	objectWrites, events float64
	writeTime            time.Duration
	apiServerCPU         time.Duration
}

func (l *lab) read(ctx context.Context) (r reading, err error) {
	r.at = time.Now()
	if l.running != nil {
		if r.usage, err = usageOf(l.running.cmd.Process.Pid); err != nil {
			return r, err
		}
	}
	if r.simulator, err = usageOf(l.sandbox.cmd.Process.Pid); err != nil {
		return r, err
	}
	if r.mark, err = l.cloud.Mark(ctx); err != nil {
		return r, err
	}
	text, err := l.apiServer.Get().AbsPath("/metrics").SetHeader("Accept", "text/plain").DoRaw(ctx)
	if err != nil {
		return r, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return r, err
	}
	for _, metric := range families["process_cpu_seconds_total"].GetMetric() {
		r.apiServerCPU = seconds(metric.GetCounter().GetValue())
	}
	for _, metric := range families["apiserver_request_duration_seconds"].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		requests := metric.GetHistogram()
		switch changes := slices.Contains([]string{"PATCH", "PUT", "APPLY"}, labels["verb"]); {
		case changes && strings.HasSuffix(labels["group"], ".cnrm.cloud.google.com"):
			r.objectWrites += float64(requests.GetSampleCount())
			r.writeTime += seconds(requests.GetSampleSum())
		case labels["resource"] == "events" && (changes || labels["verb"] == "POST"):
			r.events += float64(requests.GetSampleCount())
		}
	}
	return r, nil
}

// calls returns the subjects' calls to the cloud since a reading.
func (l *lab) calls(ctx context.Context, since reading) (sandboxctl.Calls, error) {
	calls, err := l.cloud.Calls(ctx, since.mark)
	return calls.Insiders(), err
}

func isList(call sandboxctl.Call) bool { return strings.HasSuffix(call.RPC, ".list") }

// settle waits for a quiet second, so that what trails a subject's work is counted
// with it and disturbs nothing later. A subject that polls may never give one.
func (l *lab) settle(ctx context.Context) (reading, error) {
	const (
		longest = 30 * time.Second
		// Answering for its metrics costs the API server less than this.
		idleCPU = 400 * time.Millisecond
	)
	last, err := l.read(ctx)
	for began := time.Now(); err == nil && time.Since(began) < longest; {
		before := last
		if err = gax.Sleep(ctx, time.Second); err != nil {
			break
		}
		if last, err = l.read(ctx); err != nil {
			break
		}
		var calls sandboxctl.Calls
		calls, err = l.calls(ctx, before)
		if len(calls) == len(calls.Where(isList)) && last.objectWrites+last.events == before.objectWrites+before.events && last.apiServerCPU-before.apiServerCPU < idleCPU {
			break
		}
	}
	return last, err
}
