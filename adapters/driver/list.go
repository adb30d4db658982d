package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/apis"
)

const (
	// pageSize is the largest that every API takes.
	pageSize  = "500"
	mostPages = 200
)

// List returns the items of every page of a list method, or an error: never a part.
func (r *Resource) List(ctx context.Context, call Call) ([]JSON, error) {
	api, method, err := r.method(call.Method)
	if err != nil {
		return nil, err
	}
	query := r.query(method)
	for _, parameter := range []string{"pageSize", "maxResults"} {
		if method.Query[parameter] != nil && !query.Has(parameter) {
			query.Set(parameter, pageSize)
		}
	}
	maps.Copy(query, call.Query)
	call.Query = query
	field := itemsField(api.Schemas[method.Response], r.model.resource)

	var items []JSON
	for range mostPages {
		page, err := r.Call(ctx, call)
		if err != nil {
			return nil, err
		}
		if unreachable, _ := page.Answer["unreachable"].([]any); len(unreachable) > 0 {
			return nil, fmt.Errorf("the list lacks %v, which could not be reached", unreachable)
		}
		items = append(items, Items(page.Answer, field)...)
		token := Text(page.Answer, "nextPageToken")
		if token == "" {
			return items, nil
		}
		call.Query = url.Values{}
		maps.Copy(call.Query, query)
		call.Query.Set("pageToken", token)
	}
	return nil, errors.New("the list is too long to read whole")
}

// itemsField finds the list in a page: that of the resource's type, or else the first of messages.
func itemsField(page apis.Schema, resource *apis.Field) (field string) {
	for _, name := range sortedKeys(page) {
		if items := page[name].Items; page[name].Type == apis.Array && items.Type == apis.Message {
			if field == "" || name == "items" || resource != nil && items.Ref == resource.Ref {
				field = name
			}
		}
	}
	return field
}

// nameOf is the full name of a resource that was listed or created beside r.
func (r *Resource) nameOf(item JSON) engine.Name {
	id := Text(item, cmp.Or(r.kind.IDField, "name"))
	if id == "" {
		return ""
	}
	if !r.kind.SlashInID {
		id = lastSegment(id)
	}
	return r.name.sibling(Segment(id))
}

// siblings lists the resource's collection by full name, without what is Gone.
func (r *Resource) siblings(ctx context.Context) (map[engine.Name]JSON, error) {
	if list := r.kind.List; list != nil {
		return list(ctx, r)
	}
	return ListSiblings(ctx, r)
}

// ByName keys resources of r's collection by their full names, for a List hook.
func (r *Resource) ByName(items []JSON) map[engine.Name]JSON {
	byName := make(map[engine.Name]JSON, len(items))
	for _, item := range items {
		if r.kind.Gone == nil || !r.kind.Gone(item) {
			byName[r.nameOf(item)] = item
		}
	}
	return byName
}

// collection identifies what one list covers, or is empty if none can be trusted.
func (r *Resource) collection() string {
	if r.kind.PolicyOf != "" {
		return string(r.FullName())
	}
	if _, list := r.firstMethod("list"); r.kind.Unlisted || r.kind.List == nil && (list == nil || r.kind.Read != nil || r.kind.Batch != nil) {
		return ""
	}
	scope := string(r.name.sibling(""))
	if r.kind.Batch != nil {
		scope = r.Expand(r.kind.Parent)
	}
	for _, container := range r.kind.Under {
		scope += " " + r.around[string(container)]
	}
	if r.beta {
		scope += " beta" // a list under v1 lacks its fields
	}
	return r.kind.Name + " " + scope
}
