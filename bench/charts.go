package main

import (
	"bytes"
	"html/template"
	"os"
	"path/filepath"
	"slices"
)

// charts names each file and the measures that it draws.
var charts = map[string][]*measure{
	"throughput.svg": {small.rate, large.rate},
	"drift.svg":      {driftAtRest.p99, chainTime},
	"cost.svg":       {idleScaled.calls, restartReads},
}

const (
	chartWidth, labelWidth, longestBar = 720, 170, 390
	rowHeight                          = 24
)

// mark is a row of a chart: a heading, or a bar with its label.
type mark struct {
	Y              int
	Heading, Label string
	Length         float64
	Value          string
	Ours           bool
}

var chartTemplate = template.Must(template.New("").Parse(`<svg xmlns="http://www.w3.org/2000/svg" width="{{.Width}}" height="{{.Height}}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#fff"/>
{{range .Marks}}<g transform="translate(0 {{.Y}})">
{{- if .Heading}}<text x="16" y="15" font-weight="600">{{.Heading}}</text>
{{- else}}<text x="16" y="13">{{.Label}}</text><rect x="{{$.Left}}" width="{{printf "%.1f" .Length}}" height="17" rx="2" fill="{{if .Ours}}#0b7a75{{else}}#afb8c1{{end}}"/><text x="{{$.Left}}" dx="{{printf "%.1f" .Length}}" y="13" xml:space="preserve">  {{.Value}}</text>
{{- end}}</g>
{{end}}</svg>
`))

func (r report) drawCharts(dir string) error {
	for file, drawn := range charts {
		var marks []mark
		y := 0
		for _, l := range r.Rows {
			if !slices.Contains(drawn, l.of) {
				continue
			}
			y += rowHeight / 2
			for _, m := range r.marksOf(l) {
				m.Y, y = y, y+rowHeight
				marks = append(marks, m)
			}
		}
		var svg bytes.Buffer
		err := chartTemplate.Execute(&svg, struct {
			Width, Height, Left int
			Marks               []mark
		}{chartWidth, y + rowHeight/3, labelWidth, marks})
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, file), svg.Bytes(), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// marksOf draws a line's figures on a linear scale from zero.
func (r report) marksOf(l line) []mark {
	marks := []mark{{Heading: l.Scenario + ": " + l.Measure}}
	largest := 1e-9
	for _, f := range l.Figures {
		largest = max(largest, f.Median)
	}
	for _, as := range roles {
		if f, known := l.Figures[as]; known {
			marks = append(marks, mark{Label: r.title(as), Length: max(1, longestBar*f.Median/largest), Value: f.String(), Ours: as == measured})
		}
	}
	return marks
}
