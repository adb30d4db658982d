package driver

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// NewValue is the resource as a create sends it: Want, with its Initial values
// and its Identity, and without the fields that follow AfterCreate.
func (r *Resource) NewValue() JSON {
	value, _ := r.top().initial(r.Want)
	body := value.(JSON)
	for path, n := range r.model.byPath {
		if n.Initial == nil || n.inList || !n.sent() {
			continue
		}
		if s, _ := r.top().siteOf(path); getAt(body, s.at) == nil && (len(s.at) == 1 || getAt(body, s.at[:1]) != nil) {
			putAt(body, s.at, n.Initial)
		}
	}
	r.putIdentity(body)
	return body
}

func (r *Resource) putIdentity(body JSON) {
	for path, template := range r.kind.Identity {
		if value := r.Expand(template); value != "" {
			Put(body, path, segmentUnescaper.Replace(value))
		}
	}
}

// Create is the default create.
func (r *Resource) Create(ctx context.Context) (Result, error) {
	return r.Call(ctx, r.CreateCall())
}

// CreateCall is the call that Create makes, for a hook to amend.
func (r *Resource) CreateCall() Call {
	name, method := r.firstMethod("create", "insert")
	resource := r.NewValue()
	call := Call{Method: name, Query: url.Values{}, Body: resource}
	if method == nil {
		return call
	}
	envelope := r.requestSchema(method)
	if field := r.resourceField(envelope); field != "" {
		call.Body = JSON{field: resource}
	}

	id := segmentUnescaper.Replace(r.name.vars["id"])
	parameter, field := idParameter(method.Query), idParameter(envelope)
	switch {
	case r.isUnnamed() || r.kind.Identity != nil && parameter == "" || strings.HasSuffix(method.Path, "}"):
	case parameter != "":
		call.Query.Set(parameter, id)
	case field != "":
		call.Body[field] = id
	default:
		resource["name"] = id
	}
	return call
}

// idParameter finds where a create takes the id that the caller picks.
func idParameter(fields map[string]*apis.Field) string {
	for _, name := range sortedKeys(fields) {
		if strings.HasSuffix(name, "Id") && !slices.Contains([]string{"requestId", "clientOperationId", "projectId"}, name) {
			return name
		}
	}
	return ""
}

// requestSchema is the method's request, unless that is the resource itself.
func (r *Resource) requestSchema(method *apis.Method) apis.Schema {
	if method.Request == r.model.resource.Ref {
		return nil
	}
	return r.model.api.Schemas[method.Request]
}

// resourceField is the field of a request that holds the resource, if there is one.
func (r *Resource) resourceField(request apis.Schema) string {
	for name, field := range request {
		if field.Ref == r.model.resource.Ref {
			return name
		}
	}
	return ""
}

// changedSites returns where the write in hand changes the resource.
func (r *Resource) changedSites() (sites []site) {
	changed := func(path engine.Path) bool {
		return slices.ContainsFunc(r.Changes, func(c engine.Change) bool { return c.Path == path })
	}
	r.top().leaves(r.Want, r.Live, func(s site, _, _ any) {
		if changed(s.path) && !s.WriteOnly {
			sites = append(sites, s)
		}
	})
	for _, path := range sortedPaths(r.writeOnly) {
		if s, placed := r.top().siteOf(path); placed && changed(path) {
			s.node = r.model.byPath[path]
			sites = append(sites, s)
		}
	}
	return sites
}

// verbInHand is the UpdatedBy of the changes in hand.
func (r *Resource) verbInHand() string {
	if sites := r.changedSites(); len(sites) > 0 {
		return sites[0].UpdatedBy
	}
	return ""
}

// Mask lists the API fields that the changes in hand are to.
func (r *Resource) Mask() (mask []string) {
	for _, s := range r.changedSites() {
		mask = append(mask, strings.Join(s.at[:min(s.mask, len(s.at))], "."))
	}
	slices.Sort(mask)
	return slices.Compact(mask)
}

// Merged is the whole resource as it should be after the write in hand: Live,
// less what is output-only, with Want laid over it.
func (r *Resource) Merged() JSON { return r.overlaid(overlay{verb: r.verbInHand()}) }

// Patch is a JSON merge patch of the top-level fields that the changes in hand are in.
func (r *Resource) Patch() JSON {
	return r.only(r.overlaid(overlay{verb: r.verbInHand(), patch: true}))
}

func (r *Resource) overlaid(o overlay) JSON {
	if len(r.Want) == 0 {
		return r.top().writable(r.Live).(JSON)
	}
	value, _ := o.value(r.top(), r.Want, r.Live)
	return value.(JSON)
}

// only keeps the top-level fields that change, and those that they exclude.
func (r *Resource) only(whole JSON) JSON {
	part := JSON{}
	for _, s := range r.changedSites() {
		for _, name := range append(strings.Fields(r.top().member(s.at[0]).Excludes), s.at[0]) {
			if value, has := whole[name]; has {
				part[name] = value
			}
		}
	}
	return part
}

// Update is the default for every verb. It tells from the method's request what
// to send: a mask and its fields, a merge patch, the whole resource, or the
// fields of a setter.
func (r *Resource) Update(ctx context.Context) (Result, error) {
	return r.Call(ctx, r.UpdateCall(r.verbInHand()))
}

// UpdateCall is the call that Update would make with the named method, "" being
// patch or else update, for a hook to amend.
func (r *Resource) UpdateCall(verb string) Call {
	names := []string{verb}
	if verb == "" {
		names = []string{"patch", "update"}
	}
	name, method := r.firstMethod(names...)
	call := Call{Method: name, Query: url.Values{}}
	if method == nil {
		return call
	}
	envelope := r.requestSchema(method)
	field := r.resourceField(envelope)
	if method.Request != r.model.resource.Ref && field == "" {
		call.Body = r.setterBody(method)
		return call
	}

	// Compute's patch is a merge patch even where it takes a mask.
	masked := method.Query["updateMask"] != nil && !strings.HasPrefix(r.name.form.table, "compute/") || envelope["updateMask"] != nil
	var resource JSON
	switch {
	case masked:
		resource = r.only(r.Merged())
	case method.HTTP == "PATCH":
		resource = r.Patch()
	default:
		resource = r.Merged()
	}
	r.putVersions(resource)

	call.Body = resource
	if field != "" {
		call.Body = JSON{field: resource}
	}
	if mask := strings.Join(r.Mask(), ","); envelope["updateMask"] != nil {
		call.Body["updateMask"] = mask
	} else if masked {
		call.Query.Set("updateMask", mask)
	}
	return call
}

// setterBody is the request of a verb that takes one field, or some by their own names.
func (r *Resource) setterBody(method *apis.Method) JSON {
	if method.Request == "" {
		return nil
	}
	merged := r.Merged()
	for _, s := range r.changedSites() {
		if top := r.top().member(s.at[0]); top.api != nil && top.api.Ref == method.Request {
			body, _ := merged[s.at[0]].(JSON)
			return body
		}
	}
	body := JSON{}
	for name := range r.model.api.Schemas[method.Request] {
		if value, has := merged[name]; has && name != "name" {
			body[name] = value
		} else if version := r.Live[name]; version != nil && strings.HasSuffix(strings.ToLower(name), "fingerprint") {
			body[name] = version
		}
	}
	return body
}

// putVersions makes the update fail if the resource has changed since it was read.
func (r *Resource) putVersions(resource JSON) {
	for _, path := range append([]string{"etag", "fingerprint"}, r.kind.Versions...) {
		field := r.model.fieldAt(r.model.resource, strings.Split(path, "."))
		declared := slices.Contains(r.kind.Versions, path)
		if version := Get(r.Live, path); version != nil && field != nil && (declared || !field.OutputOnly) {
			Put(resource, path, version)
		}
	}
}
