package sim

import (
	"regexp"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// Collection says what the API tables do not about one type of resource. API
// and Name are enough for the standard methods and the IAM policy to work.
//
// Fields are dotted paths. Templates may hold {name}, {numberName} (the name
// with the project's number), {id}, {parent}, {project}, {number}, {data.PATH}
// and {private.PATH}. Hooks run under the cloud's lock.
type Collection struct {
	// API and Name find the methods in the tables: "pubsub/v1", "projects.topics".
	API, Name string

	// Asset is the Cloud Asset type. With none, feeds never hear of the resource.
	Asset string
	// AssetName is a template, "{name}" by default. It is put under the API's
	// host unless it starts with "//".
	AssetName string
	// AssetLacks are the fields that asset messages leave out.
	AssetLacks []string
	// AuditName is the template of an audit entry's resourceName: "{name}".
	AuditName string
	// NameField is the template of the name field: "{name}" in proto APIs,
	// "{id}" in the older ones.
	NameField string
	// Aliases are templates of other names that find the resource.
	Aliases []string

	// ID picks the id of a new resource, where the request does not carry it in
	// its path, in a parameter such as secretId, or as the name. See ServerPicked.
	ID func(c *Call, data Object) string
	// IDPattern is a regular expression that the whole id must match.
	IDPattern string

	// Defaults fill what is missing after every write: see Object.Default.
	Defaults Object
	Required []string
	// Immutable, Output and InputOnly add to the marks of the tables. Writable
	// takes back an output-only or immutable mark.
	Immutable, Output, InputOnly, Writable []string
	// KeepZero are the fields whose zero a proto API returns.
	KeepZero []string
	Refs     []Ref
	// Holds names what else in the same service r keeps from deletion.
	Holds func(r *Resource) []string

	// MaskOptional makes a patch without a mask replace all, and not fail.
	MaskOptional bool
	// NeedsFingerprint refuses an update that carries no fingerprint.
	NeedsFingerprint bool
	// PageSize and MaxPageSize default to 100 and 1,000; in compute, to 500.
	PageSize, MaxPageSize int
	// GoesWithParent is false if the resource keeps its parent from deletion.
	GoesWithParent bool

	// Prepare validates and completes next before any create (old is nil) or
	// update. It may run twice, and must change nothing else.
	Prepare func(c *Call, old, next *Resource) error
	// Saved and Deleted follow a change, and may Put and Drop other resources.
	Saved   func(c *Call, old, next *Resource)
	Deleted func(c *Call, r *Resource)
	// CanDelete may refuse a deletion.
	CanDelete func(c *Call, r *Resource) error
	// SoftDelete marks r as deleted, in place of removing it.
	SoftDelete func(c *Call, r *Resource)
	// Render changes what a read shows of r.
	Render func(c *Call, r *Resource, view Object)
	// Listed decides whether a list shows r. It replaces the filter parameter:
	// see Call.MatchesFilter.
	Listed func(c *Call, r *Resource) bool
	// Missing is the error for a name that does not exist.
	Missing func(c *Call, name string) error
	// Implicit returns the data of a resource that exists without having been
	// created, or nil.
	Implicit func(c *Call, id string) Object
	// InitialPolicy returns the IAM bindings that a new resource has.
	InitialPolicy func(r *Resource) []Object

	// Verbs add methods, or replace standard ones, by their last name.
	Verbs map[string]Handler

	api       *apis.API
	service   string
	dialect   dialect
	schema    string
	template  []string // the segments of a resource's name
	idPattern *regexp.Regexp
}

// Ref is a field that names another resource. The target must exist, if its
// collection is registered, and cannot be deleted meanwhile. Between compute
// resources the field is rewritten as a self link.
type Ref struct {
	// Field may run through lists and end in one.
	Field string
	// Service is the target's, as in "cloudkms"; by default the referrer's.
	Service string
	// Prefix turns a bare id into a name, as "b/" does for a bucket.
	Prefix string
	// Weak lets the target be deleted.
	Weak bool
	// Except matches the values that are kept as they are, and not checked.
	Except *regexp.Regexp
}

// Handler answers one method. Its request has passed the tables' checks.
type Handler func(c *Call) (Object, error)

type methodID struct{ api, name string }

// What the services have registered. It is read once, by the first New.
var (
	collections []*Collection
	handlers    = map[methodID]Handler{}
)

// Register adds a collection to every cloud. Call it from init.
func Register(collection Collection) {
	collections = append(collections, &collection)
}

// Handle serves one method of the tables, such as "projects.topics.publish",
// ahead of whatever its collection would do. Call it from init.
func Handle(api, method string, handler Handler) {
	id := methodID{api, method}
	if handlers[id] != nil {
		panic("sim: two handlers for " + api + " " + method)
	}
	handlers[id] = handler
}

// ServerPicked is a Collection.ID that draws a number of so many digits.
func ServerPicked(digits int) func(*Call, Object) string {
	return func(c *Call, _ Object) string { return c.NewNumber(digits) }
}

// Edit is a verb that changes its target's data: see Call.Update.
func Edit(change func(c *Call, data Object) error) Handler {
	return func(c *Call) (Object, error) {
		return c.Update(func(r *Resource) error { return change(c, r.Data) })
	}
}

// SetField is a verb that sets one field of its target to a fixed value.
func SetField(path string, value any) Handler {
	return Edit(func(_ *Call, data Object) error {
		data.Set(path, value)
		return nil
	})
}

func (col *Collection) fields() apis.Schema { return col.api.Schemas[col.schema] }

func (col *Collection) message() *apis.Field {
	return &apis.Field{Type: apis.Message, Ref: col.schema}
}
