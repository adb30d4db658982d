package sim

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// tree finds values by path. A {variable} in a template matches any segment.
type tree[T any] struct {
	literals map[string]*tree[T]
	variable *tree[T]
	value    T
}

func isVariable(segment string) bool { return strings.HasPrefix(segment, "{") }

// at returns the place of a template's value.
func (t *tree[T]) at(template []string) *T {
	for _, segment := range template {
		if isVariable(segment) {
			if t.variable == nil {
				t.variable = &tree[T]{}
			}
			t = t.variable
			continue
		}
		if t.literals == nil {
			t.literals = map[string]*tree[T]{}
		}
		if t.literals[segment] == nil {
			t.literals[segment] = &tree[T]{}
		}
		t = t.literals[segment]
	}
	return &t.value
}

// find returns the most literal match that accept takes, or zero.
func (t *tree[T]) find(segments []string, accept func(T) bool) (found T) {
	switch {
	case t == nil:
		return found
	case len(segments) == 0:
		return t.value
	}
	if found = t.literals[segments[0]].find(segments[1:], accept); accept(found) {
		return found
	}
	if segments[0] == "" || segments[0][0] == ':' {
		return found
	}
	return t.variable.find(segments[1:], accept)
}

// splitVerb makes a final ":verb" a segment of its own.
func splitVerb(segments []string) []string {
	last := len(segments) - 1
	colon := strings.LastIndex(segments[last], ":")
	if colon <= 0 {
		return segments
	}
	return append(slices.Clone(segments[:last]), segments[last][:colon], segments[last][colon:])
}

var versionSegment = regexp.MustCompile(`^v\d\w*$`)

func afterVersion(segments []string) []string {
	return segments[slices.IndexFunc(segments, versionSegment.MatchString)+1:]
}

// address is where a request is going.
type address struct {
	host    string // Google's host, as the caller gave it or as inferred
	path    string
	service string
	route   *route // nil if the tables have none
	// segments follow the version. A slash inside one stays escaped.
	segments []string
	// beta is Compute Engine's other version: the same routes, with more fields.
	beta bool
}

// locate finds the route of a request. The host comes from the Host header,
// else from the first segment of the path, else from the API that has the path.
func locate(req *http.Request) address {
	var a address
	a.host, _, _ = strings.Cut(req.Host, ":")
	a.path = req.URL.Path
	segments := strings.Split(strings.TrimPrefix(req.URL.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			segments[i] = EscapeID(plain)
		}
	}
	if strings.HasSuffix(segments[0], domain) && len(segments) > 1 {
		a.host, a.path, segments = segments[0], strings.TrimPrefix(a.path, "/"+segments[0]), segments[1:]
	}
	if a.beta = len(segments) > 1 && segments[0] == "compute" && segments[1] == "beta"; a.beta {
		segments[1] = "v1"
	}
	if strings.HasSuffix(a.host, domain) && a.host != "www"+domain {
		// Regional hosts are SERVICE.REGION.rep and REGION-SERVICE.
		label, _, _ := strings.Cut(a.host, ".")
		a.service = label[strings.LastIndex(label, "-")+1:]
		a.route, a.segments = match(a.service, req.Method, segments)
		return a
	}
	for _, name := range slices.Sorted(maps.Keys(catalog)) {
		if r, rest := match(name, req.Method, segments); r != nil && (a.route == nil || r.specificity() > a.route.specificity()) {
			a.host, a.service, a.route, a.segments = name+domain, name, r, rest
		}
	}
	if service := tokenServiceOf(a.path); a.route == nil && service != "" {
		a.host, a.service = service+domain, service
	}
	return a
}

func match(service, method string, segments []string) (*route, []string) {
	svc := catalog[service]
	if svc == nil {
		return nil, nil
	}
	for _, candidate := range [][]string{splitVerb(segments), segments} {
		if r := svc.routes.find(candidate, func(m map[string]*route) bool { return m[method] != nil })[method]; r != nil {
			return r, candidate[r.version:]
		}
	}
	return nil, nil
}

// specificity ranks routes of several services that match one path.
func (r *route) specificity() int {
	score := 0
	for _, segment := range r.template {
		if !isVariable(segment) {
			score += 2
		}
	}
	if r.handler != nil {
		score++
	}
	return score
}

// name returns what the call is about: a resource, or for a create or a list
// the collection, as in "projects/p/topics".
func (a address) name() string {
	r := a.route
	var values []string
	end := 0
	for i, segment := range r.template {
		if isVariable(segment) {
			values, end = append(values, a.segments[i]), i+1
		}
	}
	if slices.Contains([]string{"list", "create", "insert"}, r.verb) {
		return strings.TrimSuffix(strings.Join(a.segments, "/"), "/:"+r.verb)
	}
	// Some of compute's verbs leave "global" out of their paths.
	if col := r.collection; col != nil && strings.Count(strings.Join(col.template, "/"), "{") == len(values) {
		name := slices.Clone(col.template)
		for i, segment := range name {
			if isVariable(segment) {
				name[i], values = values[0], values[1:]
			}
		}
		return strings.Join(name, "/")
	}
	return strings.Join(a.segments[:end], "/")
}

// EscapeID makes an id that may hold slashes one segment of a name.
func EscapeID(id string) string { return strings.ReplaceAll(id, "/", "%2F") }
