package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

// counting is a benchmark whose two suites measure first, first+1 and so on, until the sample broken.
func counting(out string, first, broken float64) *bench {
	next := first
	counted := func(name string, m *measure) suite {
		return suite{name: name, run: func(b *bench, _ context.Context) error {
			b.results.add(m, ceiling, 2*next)
			if next == broken {
				return errors.New("interrupted")
			}
			b.results.add(m, measured, next)
			next++
			return nil
		}}
	}
	return &bench{scale: fullScale, out: out, suites: []suite{counted("small", small.rate), counted("estate", large.rate)}}
}

func TestResumeKeepsWholeSuitesAndAddsTheRest(t *testing.T) {
	out := t.TempDir()
	if err := counting(out, 1, 4).run(t.Context()); err == nil {
		t.Fatal("the second run should have been void")
	}
	b := counting(out, 10, 0)
	if err := errors.Join(b.resume(), b.run(t.Context())); err != nil {
		t.Fatal(err)
	}
	r := b.report()
	first, second, most := r.Rows[0].Figures[measured].Samples, r.Rows[1].Figures[measured].Samples, r.Rows[1].Figures[ceiling].Samples
	if r.Scale.Runs != 3 || !slices.Equal(first, []float64{1, 3, 11}) || !slices.Equal(second, []float64{2, 10, 12}) || !slices.Equal(most, []float64{4, 20, 24}) {
		t.Errorf("%d runs, with the samples %v, %v and %v", r.Scale.Runs, first, second, most)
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
