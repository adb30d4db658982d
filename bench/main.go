// Command bench puts a controller, a polling baseline and a bare client through
// the same scenarios, against a real API server and the simulated cloud.
// docs/benchmarks.md has the method. It runs on Linux, since it reads /proc.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/holdfast-gcp/holdfast/internal/command"
)

// scale is the size of the scenarios.
type scale struct {
	Runs int `json:"runs"`
	// Small and Large are numbers of objects. Throttled is that of the baseline
	// as shipped, which would take minutes over Small.
	Small     int `json:"small"`
	Large     int `json:"large"`
	Throttled int `json:"throttled"`
	// Drifts is how many resources are changed one by one; Storm, how many at once.
	Drifts     int `json:"drifts"`
	Storm      int `json:"storm"`
	Namespaces int `json:"namespaces"`
	// Interval stands in for the 600 s between checks, in the large estate.
	Interval time.Duration `json:"intervalNanoseconds"`
}

var (
	fullScale  = scale{Runs: 3, Small: 1000, Large: 10_000, Throttled: 300, Drifts: 300, Storm: 1000, Namespaces: 500, Interval: time.Minute}
	quickScale = scale{Runs: 1, Small: 1000, Large: 3000, Throttled: 150, Drifts: 100, Storm: 400, Namespaces: 200, Interval: 20 * time.Second}
)

type bench struct {
	scale
	// programs is the folder of the binaries; out, that of logs and results.
	programs, out string
	// other is the command of --controller, and crds the folder of its CRDs.
	other, crds string
	suites      []suite
	// finished is how many suites the results hold, counted through all the runs.
	finished int
	results  results
}

type suite struct {
	name string
	run  func(*bench, context.Context) error
	// slow ones are not in the quick form.
	slow bool
}

var suites = []suite{
	{name: "small", run: (*bench).convergeSmall},
	{name: "estate", run: (*bench).estate},
	{name: "tenants", run: (*bench).tenants},
	{name: "alone", run: (*bench).alone},
	{name: "idle", run: (*bench).idleUnscaled, slow: true},
}

func main() {
	var (
		b            bench
		full, resume bool
		runs         int
		only         []string
		page         string
	)
	root := &cobra.Command{
		Use:     "bench",
		Short:   "Measure throughput, drift repair, idle cost and memory",
		Example: "  make bench\n  make bench BENCH='--full --page docs/benchmarks.md'\n  make bench BENCH='--only small --controller ./manager --crds ./crds'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if b.scale = quickScale; full {
				b.scale = fullScale
			}
			if runs > 0 {
				b.Runs = runs
			}
			b.suites = slices.DeleteFunc(slices.Clone(suites), func(s suite) bool {
				return !slices.Contains(only, s.name) && (len(only) > 0 || s.slow && !full)
			})
			if len(b.suites) < len(only) {
				return fmt.Errorf("--only %s: see --help for the names", strings.Join(only, ","))
			}
			if page != "" && (!full || len(only) > 0 || b.other != "") {
				return errors.New("--page takes the figures of holdfast at --full, in every suite")
			}
			if resume {
				if err := b.resume(); err != nil {
					return fmt.Errorf("--resume: %w", err)
				}
			}
			if err := b.run(cmd.Context()); err != nil {
				return err
			}
			return b.report().publish(cmd.OutOrStdout(), b.out, page)
		},
	}
	flags := root.Flags()
	flags.BoolVar(&full, "full", false, "the sizes that the targets name, three times over, in place of the quick form")
	flags.IntVar(&runs, "runs", 0, "how many times to run each scenario")
	flags.BoolVar(&resume, "resume", false, "go on from the suites that an interrupted benchmark of the same code left in --out")
	flags.StringSliceVar(&only, "only", nil, "run only these suites: small, estate, tenants, alone, idle")
	flags.StringVar(&b.other, "controller", "", "a shell command to measure in place of holdfast; it gets KUBECONFIG, and the sandbox as HTTPS_PROXY")
	flags.StringVar(&b.crds, "crds", "", "a folder of CRDs to install over holdfast's")
	flags.StringVar(&b.programs, "programs", "bin", "the folder of the binaries that \"make bench\" builds")
	flags.StringVar(&b.out, "out", ".sandbox/bench", "the folder for logs, results.json and the charts")
	flags.StringVar(&page, "page", "", "a Markdown page whose figures and charts are to be replaced")
	command.Main(root)
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.programs, err = filepath.Abs(b.programs); err != nil {
		return err
	}
	if err := os.MkdirAll(b.out, 0o755); err != nil {
		return err
	}
	for b.finished < b.Runs*len(b.suites) {
		s := b.suites[b.finished%len(b.suites)]
		slog.Info("starting", "suite", s.name, "run", b.finished/len(b.suites)+1, "of", b.Runs)
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("the run is void: %s: %w (logs are in %s)", s.name, err, b.out)
		}
		b.finished++
		if err := b.report().save(b.out); err != nil {
			return err
		}
	}
	return nil
}
