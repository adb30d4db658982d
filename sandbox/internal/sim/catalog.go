package sim

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// dialect is a family of APIs that behave alike.
type dialect int

const (
	protoDialect   dialect = iota // omits zeros, and names errors by gRPC code
	legacyDialect                 // keeps zeros, and gives errors a reason
	computeDialect                // legacy, with self links and fingerprints
)

func dialectOf(service string) dialect {
	switch service {
	case "compute":
		return computeDialect
	case "storage", "sqladmin", "dns", "bigquery":
		return legacyDialect
	}
	return protoDialect
}

const domain = ".googleapis.com"

// service is every version of the API on one host.
type service struct {
	routes      tree[map[string]*route] // by path, then HTTP method
	names       tree[*Collection]
	collections []*Collection
	// operationParents are the name templates that operations live under.
	operationParents [][]string
}

// route is one method of the tables.
type route struct {
	*apis.Method
	api        *apis.API
	service    string
	rpc, verb  string   // "projects.topics.patch", "patch"
	template   []string // the path's segments after the version
	version    int      // how many segments come before those
	collection *Collection
	handler    Handler
}

var readVerb = regexp.MustCompile(`^(get|list|test|search|wait|validate)`)

func (r *route) isWrite() bool { return r.HTTP != "GET" && !readVerb.MatchString(r.verb) }

func (r *route) isAsync() bool { return strings.HasSuffix(r.Response, "Operation") }

func (r *route) isOperation() bool {
	return strings.HasSuffix(strings.ToLower(r.rpc), "operations."+strings.ToLower(r.verb))
}

// catalog holds the services by name. It is built once and never changes.
var (
	catalog     = map[string]*service{}
	catalogOnce sync.Once
)

// buildCatalog panics over a declaration that the tables do not bear out.
func buildCatalog() {
	byAPI := map[string]map[string]*Collection{}
	for id := range handlers {
		byAPI[id.api] = map[string]*Collection{}
	}
	for _, col := range collections {
		if byAPI[col.API] == nil {
			byAPI[col.API] = map[string]*Collection{}
		}
		if byAPI[col.API][col.Name] != nil {
			panic(fmt.Sprintf("sim: %s %s is registered twice", col.API, col.Name))
		}
		byAPI[col.API][col.Name] = col
		for verb, handler := range col.Verbs {
			if id := (methodID{col.API, col.Name + "." + verb}); handlers[id] == nil {
				handlers[id] = handler
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byAPI)) {
		api, err := apis.Load(id)
		if err != nil {
			panic(err)
		}
		addAPI(api, byAPI[id])
	}
}

func addAPI(api *apis.API, declared map[string]*Collection) {
	name := strings.TrimSuffix(api.Host, domain)
	if catalog[name] == nil {
		catalog[name] = &service{}
	}
	svc := catalog[name]
	for id := range handlers {
		if id.api == api.ID && api.Methods[id.name] == nil {
			panic(fmt.Sprintf("sim: %s has no method %s", api.ID, id.name))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(declared)) {
		col := declared[id]
		col.bind(api, name)
		*svc.names.at(col.template) = col
		svc.collections = append(svc.collections, col)
	}
	for _, rpc := range slices.Sorted(maps.Keys(api.Methods)) {
		dot := strings.LastIndex(rpc, ".")
		r := &route{Method: api.Methods[rpc], api: api, service: name, rpc: rpc, verb: rpc[dot+1:], collection: declared[rpc[:max(dot, 0)]]}
		segments := splitVerb(strings.Split(r.Path, "/"))
		r.template = afterVersion(segments)
		r.version = len(segments) - len(r.template)
		if r.handler = handlers[methodID{api.ID, rpc}]; r.handler == nil {
			r.handler = standardHandler(r)
		}
		if r.isOperation() && r.verb == "get" {
			svc.operationParents = append(svc.operationParents, r.template[:len(r.template)-2])
		}
		methods := svc.routes.at(segments)
		if *methods == nil {
			*methods = map[string]*route{}
		}
		if rival := (*methods)[r.HTTP]; rival == nil || rival.handler == nil {
			(*methods)[r.HTTP] = r
		}
	}
}

func (col *Collection) bind(api *apis.API, service string) {
	get := api.Methods[col.Name+".get"]
	if get == nil {
		panic(fmt.Sprintf("sim: %s has no method %s.get: use Handle", api.ID, col.Name))
	}
	col.api, col.service, col.dialect, col.schema = api, service, dialectOf(service), get.Response
	col.template = afterVersion(strings.Split(get.Path, "/"))
	if col.dialect == computeDialect {
		col.IDPattern = cmp.Or(col.IDPattern, `[a-z]([-a-z0-9]{0,61}[a-z0-9])?|\d+`)
		col.PageSize, col.MaxPageSize = cmp.Or(col.PageSize, 500), cmp.Or(col.MaxPageSize, 500)
	}
	col.PageSize, col.MaxPageSize = cmp.Or(col.PageSize, 100), cmp.Or(col.MaxPageSize, 1000)
	col.idPattern = regexp.MustCompile("^(?:" + cmp.Or(col.IDPattern, ".+") + ")$")

	paths := slices.Concat(col.Required, col.Immutable, col.Output, col.InputOnly, col.Writable, col.KeepZero, slices.Collect(maps.Keys(col.Defaults)))
	for _, ref := range col.Refs {
		paths = append(paths, ref.Field)
	}
	for _, path := range paths {
		if !col.hasField(strings.ReplaceAll(path, "?", "")) {
			panic(fmt.Sprintf("sim: %s %s has no field %s", api.ID, col.Name, path))
		}
	}
}

func (col *Collection) hasField(path string) bool {
	f := col.message()
	for name := range strings.SplitSeq(path, ".") {
		for f.Type == apis.Array {
			f = f.Items
		}
		if f.Type == apis.Map || f.Type == apis.Any {
			return true
		}
		if f = col.api.Schemas[f.Ref][name]; f == nil {
			return false
		}
	}
	return true
}

// standardHandler returns what serves r when no service does, or nil.
func standardHandler(r *route) Handler {
	switch {
	case r.isOperation() && (r.verb == "get" || r.verb == "wait"):
		return getOperation
	case r.verb == "getIamPolicy":
		return GetPolicy
	case r.verb == "setIamPolicy":
		return SetPolicy
	case r.verb == "testIamPermissions":
		return testPermissions
	case r.collection == nil:
		return nil
	}
	switch r.verb {
	case "get":
		return Get
	case "list":
		return List
	case "aggregatedList":
		return aggregatedList
	case "create", "insert":
		return Create
	case "patch", "update":
		return Patch
	case "delete":
		return Delete
	}
	if r.collection.dialect == computeDialect {
		return computeSetter(r)
	}
	return nil
}

// collectionOf returns the registered collection that name would belong to, or nil.
func collectionOf(service, name string) *Collection {
	svc := catalog[service]
	if svc == nil || name == "" {
		return nil
	}
	return svc.names.find(strings.Split(name, "/"), func(col *Collection) bool { return col != nil })
}
