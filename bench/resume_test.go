package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

// counting is a benchmark whose runs measure first, first+1 and so on, until the sample broken.
func counting(out string, first, broken float64) *bench {
	next := first
	return &bench{scale: fullScale, out: out, suites: []suite{{name: "small", run: func(b *bench, _ context.Context) error {
		b.results.add(small.rate, measured, next)
		if next == broken {
			return errors.New("interrupted")
		}
		b.results.add(small.rate, ceiling, 2*next)
		next++
		return nil
	}}}}
}

func TestResumeKeepsWholeRunsAndAddsTheRest(t *testing.T) {
	out := t.TempDir()
	if err := counting(out, 1, 3).run(t.Context()); err == nil {
		t.Fatal("the third run should have been void")
	}
	b := counting(out, 10, 0)
	if err := errors.Join(b.resume(), b.run(t.Context())); err != nil {
		t.Fatal(err)
	}
	r := b.report()
	ours, most := r.Rows[0].Figures[measured].Samples, r.Rows[0].Figures[ceiling].Samples
	if r.Scale.Runs != 3 || !slices.Equal(ours, []float64{1, 2, 10}) || !slices.Equal(most, []float64{2, 4, 20}) {
		t.Errorf("%d runs, with the samples %v and %v", r.Scale.Runs, ours, most)
	}
}

func TestResumeRefusesRunsOfAnotherSetting(t *testing.T) {
	out := t.TempDir()
	if err := counting(out, 1, 0).run(t.Context()); err != nil {
		t.Fatal(err)
	}
	for name, change := range map[string]func(*bench){
		"scale":      func(b *bench) { b.Drifts++ },
		"controller": func(b *bench) { b.other = "./manager" },
		"suites":     func(b *bench) { b.suites = suites },
	} {
		b := counting(out, 1, 0)
		change(b)
		if err := b.resume(); err == nil || !strings.Contains(err.Error(), "and this is") {
			t.Errorf("another %s: %v", name, err)
		}
	}
}
