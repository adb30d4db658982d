package sim

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Filter decides whether a resource is listed, or a log entry exported.
type Filter func(Object) bool

var filterToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|=~|!~|!=|>=|<=|[()=:<>]|[^\s()=:<>!"]+|\S`)

// ParseFilter reads the language that list filters and Cloud Logging share:
// comparisons, log_id(), NOT, OR and, binding loosest, AND.
func ParseFilter(source string) (Filter, error) {
	p := &filterParser{tokens: filterToken.FindAllString(source, -1)}
	filter := p.all(p.comparison)
	if p.failed || len(p.tokens) > 0 {
		return nil, Invalid("Invalid filter %q.", source)
	}
	return filter, nil
}

type filterParser struct {
	tokens []string
	failed bool
}

func (p *filterParser) accept(token string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == token
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

func (p *filterParser) word() string {
	if len(p.tokens) == 0 || strings.ContainsAny(p.tokens[0][:1], "()=:<>!") || p.tokens[0] == `"` {
		p.failed = true
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	if unquoted, err := strconv.Unquote(token); err == nil {
		return unquoted
	}
	return strings.Trim(token, `"`)
}

// all parses terms joined by AND, or by nothing.
func (p *filterParser) all(leaf func() Filter) Filter {
	var terms []Filter
	for !p.failed && len(p.tokens) > 0 && p.tokens[0] != ")" {
		p.accept("AND")
		choices := []Filter{p.term(leaf)}
		for p.accept("OR") {
			choices = append(choices, p.term(leaf))
		}
		terms = append(terms, func(o Object) bool { return slices.ContainsFunc(choices, func(f Filter) bool { return f(o) }) })
	}
	return func(o Object) bool { return !slices.ContainsFunc(terms, func(f Filter) bool { return !f(o) }) }
}

func (p *filterParser) term(leaf func() Filter) Filter {
	if len(p.tokens) > 0 && len(p.tokens[0]) > 1 && p.tokens[0][0] == '-' {
		p.tokens = append([]string{"NOT", p.tokens[0][1:]}, p.tokens[1:]...)
	}
	switch {
	case p.accept("NOT") || p.accept("-"):
		inner := p.term(leaf)
		return func(o Object) bool { return !inner(o) }
	case p.accept("("):
		inner := p.all(leaf)
		p.failed = p.failed || !p.accept(")")
		return inner
	}
	return leaf()
}

func (p *filterParser) comparison() Filter {
	field := p.word()
	if strings.EqualFold(field, "log_id") && p.accept("(") {
		suffix := "/logs/" + url.PathEscape(p.word())
		p.failed = p.failed || !p.accept(")")
		return func(o Object) bool { return strings.HasSuffix(o.Str("logName"), suffix) }
	}
	field = strings.TrimSuffix(field, ".")
	for _, operator := range []string{"=", "!=", ":", "=~", "!~", "eq", "ne", "<", "<=", ">", ">="} {
		if p.accept(operator) {
			return p.term(func() Filter { return p.compare(field, operator, p.word()) })
		}
	}
	return func(o Object) bool { return strings.Contains(text(o), field) }
}

var severities = []string{"DEFAULT", "DEBUG", "INFO", "NOTICE", "WARNING", "ERROR", "CRITICAL", "ALERT", "EMERGENCY"}

func (p *filterParser) compare(field, operator, want string) Filter {
	var test func(have string) bool
	switch operator {
	case ":":
		test = func(have string) bool {
			return want == "*" && have != "" || strings.Contains(strings.ToLower(have), strings.ToLower(want))
		}
	case "=~", "!~", "eq", "ne":
		if operator == "eq" || operator == "ne" {
			want = "^(?:" + want + ")$"
		}
		pattern, err := regexp.Compile(want)
		p.failed = p.failed || err != nil
		test = func(have string) bool { return pattern.MatchString(have) == (operator == "=~" || operator == "eq") }
	case "=", "!=":
		test = func(have string) bool { return (have == want) == (operator == "=") }
	default:
		test = func(have string) bool {
			order := strings.Compare(have, want)
			if field == "severity" {
				order = cmp.Compare(slices.Index(severities, have), slices.Index(severities, strings.ToUpper(want)))
			}
			return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
		}
	}
	return func(o Object) bool { return test(text(o.Get(field))) }
}
