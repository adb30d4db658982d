package driver

import "maps"

// Fields declares spec or status fields by dotted path.
type Fields map[string]Field

// Join returns the fields of all the parts. Of two with one path, the later wins.
func Join(parts ...Fields) Fields {
	all := Fields{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

// Under returns the fields declared beneath each of the blocks.
func (f Fields) Under(blocks ...string) Fields {
	moved := Fields{}
	for _, block := range blocks {
		for path, field := range f {
			moved[block+"."+path] = field
		}
	}
	return moved
}

// ReportedOnly is why an output that Config Connector has in a spec is Inert.
const ReportedOnly = "the API only reports it"

// ManagedLabel is the label, set to "true", that goes with metadata.labels.
const ManagedLabel = "managed-by-cnrm"

// Labels is the key in Fields for where metadata.labels go. A kind without it sends none.
const Labels = "metadata.labels"

// Field says how a manifest's field differs from the API's field of the same name.
type Field struct {
	// To is the API field, dotted and relative to that of the enclosing block.
	// "." puts this block's fields directly in that one; "/a.b" starts from the top.
	To string
	// Type is the manifest's type where it is not the API's. Numbers and strings
	// convert; so do one value and a list of one, and a map and a list KeyedBy.
	Type Type
	// Only and Omit, separated by spaces, limit which of a block's API fields are
	// in the manifest without being declared. By default all writable ones are.
	Only, Omit string
	Required   bool
	// Deprecated fields give way to another that is sent to the same place.
	Deprecated bool

	// Local fields are not sent. Hooks find them in Resource.Local.
	Local bool
	// Virtual fields are compared although the API's resource lacks them: the Read
	// hook supplies the live value and a verb writes it.
	Virtual bool
	// Inert says why the field is accepted and has no effect. Unsupported says why
	// setting it to anything but a zero value is an error.
	Inert, Unsupported string

	// Ref is the kind referred to; of several separated by spaces, or AnyKind, the
	// reference's "kind" picks one. On a list it applies to the items.
	Ref string
	// As is a template for what a reference is sent as, over the referent's path
	// variables, {name} (the default), {projectNumber} and {status.x}. On a status
	// field it is the field's value, and may use {live.x}.
	As string
	// Pick replaces As for a reference by name. It is given the referent's status.
	Pick func(reference, status JSON) string
	// Keywords, separated by spaces, are external references that are sent unchanged.
	Keywords string
	// Container marks the reference that says which container the resource is in.
	Container bool
	// Secret fields take a value or a Secret's key, and are never shown or stored.
	Secret bool

	// OneOf blocks take one of the fields declared beneath, whose value is the
	// API's whole value. On a list it applies to the items.
	OneOf bool
	// Values maps the manifest's words to the API's values, nil for unset.
	Values map[string]any
	// Convert maps what nothing else can. If Type is set too, the manifest's
	// shape is that of the fields declared beneath, not the API's.
	Convert *Conversion
	// Implies holds API fields that go with a block unless it sets them. Cleared
	// is what an empty block stands for, where that is not simply nothing.
	Implies, Cleared JSON
	// Switch is the API field of a block without which, set to false, its other
	// fields mean nothing and are not sent.
	Switch string
	// Excludes lists, separated by spaces, the API siblings that cannot be set with this one.
	Excludes string
	// Initial is sent on creation if the field is omitted.
	Initial any

	// Set lists ignore order. KeyedBy ones do too, and name the API field by which
	// a wanted item is paired with a live one.
	Set     bool
	KeyedBy string
	// Whole blocks are enforced as one value, like the items of a list.
	Whole bool
	// Presence is for a field whose zero value, or empty block, differs from its absence.
	Presence bool
	// Default is what the server fills in where a list item omits the field, and
	// Computed says that it may fill in anything. For a map, Default holds the
	// entries that the server adds.
	Default  any
	Computed bool
	// Absent is the value that a response leaves out, if that is not zero.
	Absent any
	// Same compares two strings by meaning.
	Same func(a, b string) bool

	Immutable bool
	// CreateOnly fields are sent on creation and never compared.
	CreateOnly bool
	// AfterCreate fields are left out of the create and follow as an update.
	AfterCreate bool
	// WriteOnly fields cannot be read back, so they are sent when they are edited.
	WriteOnly bool
	// Readable fields come back in reads, although the API calls them input only.
	Readable bool
	// UpdatedBy is the verb that changes the field, if the default update does not.
	UpdatedBy string
	// Group puts fields of one verb in one call, apart from that verb's others.
	Group string
	// Masked puts this field in the update mask, and not the top-level one that it is in.
	Masked bool
}

// Type is the type of a manifest's field.
type Type string

// The types of a Field. The last three are for fields that the API does not describe.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Object  Type = "object"
	// List holds objects if fields are declared beneath it, and references if it has a Ref.
	List Type = "array"

	Strings   Type = "strings"
	StringMap Type = "string map"
	Anything  Type = "anything"
)

// AnyKind is the Ref of a reference to whatever has an IAM policy.
const AnyKind = "*"

// Conversion maps a value from the manifest to the API and back. Encode is
// given references and Secrets already resolved. A nil function changes nothing.
type Conversion struct {
	Encode func(value any) (any, error)
	Decode func(value any) any
}

// The references that place a resource in a container.
var (
	ProjectRef        = Field{Ref: "Project", Container: true}
	FolderRef         = Field{Ref: "Folder", Container: true}
	OrganizationRef   = Field{Ref: "Organization", Container: true}
	BillingAccountRef = Field{Ref: "BillingAccount", Container: true}
)
