package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// report is the content of results.json.
type report struct {
	Controller string   `json:"controller"`
	Date       string   `json:"date"`
	Machine    string   `json:"machine"`
	Scale      scale    `json:"scale"`
	Suites     []string `json:"suites"`
	Finished   int      `json:"suitesFinished"`
	Rows       []line   `json:"rows"`
}

type line struct {
	Scenario string          `json:"scenario"`
	Measure  string          `json:"measure"`
	Figures  map[role]figure `json:"figures"`
	Target   *target         `json:"target,omitempty"`
	Met      *bool           `json:"met,omitempty"`
	of       *measure
}

type figure struct {
	Median  float64   `json:"median"`
	Samples []float64 `json:"samples"`
}

var english = message.NewPrinter(language.English)

// sizes fills in the texts of a measure.
func (s scale) sizes() *strings.Replacer {
	count := func(n int) string { return english.Sprint(n) }
	return strings.NewReplacer("{Small}", count(s.Small), "{Large}", count(s.Large), "{Storm}", count(s.Storm), "{Namespaces}", count(s.Namespaces))
}

func (b *bench) report() report {
	sized := b.sizes()
	r := report{Controller: cmp.Or(b.other, "holdfast"), Date: time.Now().Format(time.DateOnly), Machine: machine(), Scale: b.scale, Finished: b.finished}
	r.Scale.Runs = b.finished / len(b.suites)
	for _, s := range b.suites {
		r.Suites = append(r.Suites, s.name)
	}
	for _, m := range measures {
		l := line{Scenario: sized.Replace(m.scenario), Measure: sized.Replace(m.name), Figures: map[role]figure{}, Target: m.target, of: m}
		for _, as := range roles {
			if samples := b.results.of(m, as); len(samples) > 0 {
				l.Figures[as] = figure{median(samples), samples}
			}
		}
		if ours, known := l.Figures[measured]; known && m.target != nil {
			l.Met = new(m.target.metBy(ours.Median))
		}
		if len(l.Figures) > 0 {
			r.Rows = append(r.Rows, l)
		}
	}
	return r
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func machine() string {
	described := fmt.Sprintf("%d cores", runtime.NumCPU())
	if fs, err := procfs.NewDefaultFS(); err == nil {
		if cpus, err := fs.CPUInfo(); err == nil && len(cpus) > 0 {
			described += " of " + cpus[0].ModelName
		}
		if memory, err := fs.Meminfo(); err == nil && memory.MemTotal != nil {
			described += fmt.Sprintf(", %d GiB", *memory.MemTotal>>20)
		}
	}
	return fmt.Sprintf("%s, %s/%s, %s", described, runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// number gives about three significant digits.
func number(value float64) string {
	switch size := math.Abs(value); {
	case size >= 100 || value == math.Trunc(value):
		return english.Sprintf("%.0f", value)
	case size >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

// String is the median, and the range if there is one to show.
func (f figure) String() string {
	if len(f.Samples) == 0 {
		return ""
	}
	low, high := number(slices.Min(f.Samples)), number(slices.Max(f.Samples))
	if low == high {
		return low
	}
	return fmt.Sprintf("%s (%s–%s)", number(f.Median), low, high)
}

func (r report) title(as role) string {
	if as == measured && r.Controller == "holdfast" {
		return r.Controller
	}
	return string(as)
}

func (r report) table() [][]string {
	header := []string{"Scenario", "Measure", "Target"}
	for _, as := range roles {
		header = append(header, r.title(as))
	}
	rows := [][]string{header}
	for i, l := range r.Rows {
		cells := []string{l.Scenario, l.Measure, ""}
		if i > 0 && r.Rows[i-1].Scenario == l.Scenario {
			cells[0] = ""
		}
		if l.Met != nil {
			cells[2] = l.Target.String() + map[bool]string{true: " met", false: " MISSED"}[*l.Met]
		}
		for _, as := range roles {
			cells = append(cells, l.Figures[as].String())
		}
		rows = append(rows, cells)
	}
	return rows
}

func (r report) conditions() string {
	runs := "Each figure is from a single run."
	if r.Scale.Runs > 1 {
		runs = fmt.Sprintf("Each figure is the median of %d runs, with their range.", r.Scale.Runs)
	}
	return fmt.Sprintf("Measured on %s: %s. %s\n"+
		"In the large estate the 600 s interval is scaled to %.0f s for both sides. The baseline as shipped converges %d objects.\n",
		r.Date, r.Machine, runs, r.Scale.Interval.Seconds(), r.Scale.Throttled)
}

// publish prints the table, and writes the JSON and the charts to out, or beside a page.
func (r report) publish(w io.Writer, out, page string) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, cells := range r.table() {
		fmt.Fprintln(aligned, strings.Join(cells, "\t"))
	}
	fmt.Fprintf(aligned, "\n%sThe cloud is simulated, at %v a call.\n", r.conditions(), latency)
	if page != "" {
		out = strings.TrimSuffix(page, ".md")
	}
	err := errors.Join(aligned.Flush(), r.save(out), r.drawCharts(out))
	if err != nil || page == "" {
		return err
	}
	return r.replaceFigures(page)
}

var figuresOfPage = regexp.MustCompile(`(?s)<!-- figures -->\n.*<!-- end of figures -->`)

func (r report) replaceFigures(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	if !figuresOfPage.Match(text) {
		return fmt.Errorf("%s has no place for the figures: %s", page, figuresOfPage)
	}
	figures := bytes.NewBufferString("<!-- figures -->\n" + r.conditions() + "\n")
	for i, cells := range r.table() {
		fmt.Fprintf(figures, "| %s |\n", strings.Join(cells, " | "))
		if i == 0 {
			fmt.Fprintf(figures, "|%s\n", strings.Repeat("---|", len(cells)))
		}
	}
	figures.WriteString("<!-- end of figures -->")
	return os.WriteFile(page, figuresOfPage.ReplaceAllLiteral(text, figures.Bytes()), 0o644)
}
