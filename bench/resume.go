package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const resultsFile = "results.json"

func (r report) save(out string) error {
	data, err := json.MarshalIndent(r, "", " ")
	return errors.Join(err, os.MkdirAll(out, 0o755), os.WriteFile(filepath.Join(out, resultsFile), append(data, '\n'), 0o644))
}

// resume takes over the figures saved in b.out. Only whole suites are saved, since
// a share compares figures that must be taken back to back.
func (b *bench) resume() error {
	path := filepath.Join(b.out, resultsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var saved report
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	b.finished = saved.Finished
	if theirs, ours := saved.setting(), b.report().setting(); theirs != ours {
		return fmt.Errorf("%s measured %s, and this is %s", path, theirs, ours)
	}
	sized := b.sizes()
	for _, l := range saved.Rows {
		i := slices.IndexFunc(measures, func(m *measure) bool {
			return sized.Replace(m.scenario) == l.Scenario && sized.Replace(m.name) == l.Measure
		})
		if i < 0 {
			return fmt.Errorf("%s has a figure that is not measured any more: %s, %s", path, l.Scenario, l.Measure)
		}
		for as, f := range l.Figures {
			for _, sample := range f.Samples {
				b.results.add(measures[i], as, sample)
			}
		}
	}
	return nil
}

// setting is what runs must share to be counted together.
func (r report) setting() string {
	r.Scale.Runs = 0
	return fmt.Sprintf("%s in %v at %+v on %s", r.Controller, r.Suites, r.Scale, r.Machine)
}
