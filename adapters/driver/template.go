package driver

import (
	"regexp"
	"strings"
	"sync"
)

// Vars are the values of a path's variables.
type Vars map[string]string

// get also finds "x.id", the last segment of the name in "x".
func (v Vars) get(name string) string {
	if whole, isID := strings.CutSuffix(name, ".id"); v[name] == "" && isID {
		return lastSegment(v[whole])
	}
	return v[name]
}

func lastSegment(name string) string { return name[strings.LastIndex(name, "/")+1:] }

// template is text with {variables}, which can be filled in or matched.
type template struct {
	// literals surround the variables, so there is one more of them.
	literals, variables []string
	pattern             *regexp.Regexp
}

var (
	variablePattern = regexp.MustCompile(`\{([^{}]+)\}`)
	templates       sync.Map
)

// templateOf parses a template from a declaration, once.
func templateOf(source string) *template {
	if parsed, ok := templates.Load(source); ok {
		return parsed.(*template)
	}
	t := &template{literals: variablePattern.Split(source, -1)}
	pattern := "^" + regexp.QuoteMeta(t.literals[0])
	for i, match := range variablePattern.FindAllStringSubmatch(source, -1) {
		t.variables = append(t.variables, match[1])
		capture := "([^/]+)"
		if isWholeName(match[1]) {
			capture = "(.+)"
		}
		pattern += capture + regexp.QuoteMeta(t.literals[i+1])
	}
	t.pattern = regexp.MustCompile(pattern + "$")
	templates.Store(source, t)
	return t
}

func isWholeName(variable string) bool {
	return variable == "name" || strings.HasSuffix(variable, "Ref")
}

// fill returns the text, or the first variable that has no value.
func (t *template) fill(value func(variable string) string) (filled, missing string) {
	var out strings.Builder
	for i, variable := range t.variables {
		v := value(variable)
		if v == "" {
			return "", variable
		}
		out.WriteString(t.literals[i])
		out.WriteString(v)
	}
	out.WriteString(t.literals[len(t.variables)])
	return out.String(), ""
}

func (t *template) match(text string) (Vars, bool) {
	found := t.pattern.FindStringSubmatch(text)
	if found == nil {
		return nil, false
	}
	vars := make(Vars, len(t.variables)+1)
	for i, variable := range t.variables {
		vars[variable] = found[i+1]
	}
	return vars, true
}
