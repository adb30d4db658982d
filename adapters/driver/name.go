package driver

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
)

// form is a Form of a kind, taken apart.
type form struct {
	Form
	kind              *kind
	path              *template
	table, collection string
	schema            string
	host              string
}

func formsOf(k *kind) (forms []*form) {
	declared := k.Forms
	if len(declared) == 0 && k.Path != "" {
		declared = []Form{{API: k.API, Path: k.Path, Asset: k.Asset}}
	}
	for _, d := range declared {
		f := &form{Form: d, kind: k, path: templateOf(d.Path)}
		f.table, f.collection, _ = strings.Cut(d.API, " ")
		f.collection, f.schema, _ = strings.Cut(f.collection, " ")
		service, _, _ := strings.Cut(f.table, "/")
		f.host = service + ".googleapis.com"
		forms = append(forms, f)
	}
	return forms
}

var zonePattern = regexp.MustCompile(`^[a-z]+-[a-z]+\d+-[a-z]+\d*$`)

// suits reports whether the form is the one for a location.
func (f *form) suits(location string) bool {
	switch {
	case len(f.kind.forms) == 1:
		return true
	case strings.Contains(f.Path, "/zones/{spec.location}"):
		return zonePattern.MatchString(location)
	case strings.Contains(f.Path, "/regions/{spec.location}"):
		return location != "global" && !zonePattern.MatchString(location)
	case strings.Contains(f.Path, "/global/"):
		return location == "" || location == "global"
	}
	return true
}

// name is a resource's name, taken apart.
type name struct {
	form *form
	vars Vars
}

// unnamed stands for the id that the server has yet to pick.
const unnamed = "-"

func (n name) relative() string {
	relative, _ := n.form.path.fill(n.vars.get)
	return relative
}

func (n name) full() engine.Name { return engine.Name("//" + n.form.host + "/" + n.relative()) }

func (n name) get(variable string) string {
	if variable == "name" {
		return n.relative()
	}
	return n.vars.get(variable)
}

// sibling is the name in the same collection that has another last segment.
func (n name) sibling(segment string) engine.Name {
	full := string(n.full())
	return engine.Name(full[:strings.LastIndex(full, "/")+1] + segment)
}

var projectInName = regexp.MustCompile(`(?:^|/)projects/([^/]+)`)

// named returns the name that the variables spell, or the first one missing.
// With only, it tries no other form.
func (k *kind) named(vars Vars, only *form) (n name, missing string) {
	if k.Complete != nil {
		k.Complete(vars)
	}
	missing = "spec.location"
	for _, f := range k.forms {
		if only != nil && f != only || only == nil && !f.suits(vars["spec.location"]) {
			continue
		}
		var relative string
		if relative, missing = f.path.fill(vars.get); missing != "" {
			continue
		}
		if project := projectInName.FindStringSubmatch(relative); project != nil {
			vars[string(Project)] = project[1]
		}
		return name{f, vars}, ""
	}
	return name{}, missing
}

// hostPrefix matches what self links and full names put before the relative name.
var hostPrefix = regexp.MustCompile(`^(?:https:)?(?://)?[\w.-]+\.(?:googleapis|cnrm\.cloud\.google)\.com/(?:(?:[a-z]+/)?(?:v\d\w*|beta|alpha)/)?|^/`)

// parse reads a name in any of its spellings. What the spelling leaves out is
// taken from around, the variables of the resource that refers to it.
func (k *kind) parse(spelled string, around Vars, spellings ...string) (name, bool) {
	relative := hostPrefix.ReplaceAllString(spelled, "")
	for _, candidate := range []string{relative, "projects/" + around[string(Project)] + "/" + relative} {
		for _, f := range k.forms {
			if vars, ok := f.path.match(candidate); ok && f.Path != "{id}" {
				n, missing := k.named(vars, f)
				return n, missing == ""
			}
		}
	}
	for _, spelling := range slices.Concat(k.Spellings, spellings, []string{"{id}"}) {
		for _, candidate := range []string{spelled, relative} {
			if vars, ok := templateOf(spelling).match(candidate); ok {
				completed := k.inherited(around)
				maps.Copy(completed, vars)
				if n, missing := k.named(completed, nil); missing == "" {
					return n, true
				}
			}
		}
	}
	return name{}, false
}

// inherited returns the place that a bare id takes from the referring resource.
func (k *kind) inherited(around Vars) Vars {
	vars := Vars{}
	for _, container := range containers {
		vars[string(container)] = around[string(container)]
	}
	for _, place := range []string{around["spec.location"], around["spec.region"], around["spec.zone"]} {
		if place == "" {
			continue
		}
		vars["spec.location"], vars["spec.region"] = place, place
		if zonePattern.MatchString(place) {
			vars["spec.zone"], vars["spec.region"] = place, place[:strings.LastIndex(place, "-")]
		}
	}
	if !slices.ContainsFunc(k.forms, func(f *form) bool { return f.suits(vars["spec.location"]) }) {
		vars["spec.location"] = vars["spec.region"]
	}
	return vars
}

// parseFull reads a full name of this kind, as it was pinned.
func (k *kind) parseFull(full engine.Name) (name, bool) {
	for _, f := range k.forms {
		if relative, ours := strings.CutPrefix(string(full), "//"+f.host+"/"); ours && !hasDotSegment(relative) {
			if vars, ok := f.path.match(relative); ok {
				n, missing := k.named(vars, f)
				return n, missing == ""
			}
		}
	}
	return name{}, false
}

// parseFull finds the kind that a full name belongs to.
func (c *Catalog) parseFull(full engine.Name) (name, bool) {
	for _, k := range c.sorted {
		if n, ok := k.parseFull(full); ok {
			return n, true
		}
	}
	return name{}, false
}

func hasDotSegment(relative string) bool {
	return slices.ContainsFunc(strings.Split(relative, "/"), func(s string) bool { return s == "" || s == "." || s == ".." })
}

// Segment makes one segment of a name out of text that may contain "/".
func Segment(id string) string { return segmentEscaper.Replace(id) }

var (
	segmentEscaper   = strings.NewReplacer("%", "%25", "/", "%2F")
	segmentUnescaper = strings.NewReplacer("%25", "%", "%2F", "/")
)
