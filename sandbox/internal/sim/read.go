package sim

import (
	"cmp"
	"encoding/base64"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

// View returns r as a read shows it.
func (c *Call) View(r *Resource) Object {
	view := r.Collection.output(r.Data)
	if r.Collection.dialect == computeDialect && !c.beta {
		r.Collection.strip(view, func(_ string, f *apis.Field, _ any) bool { return f.Beta })
	}
	if r.Collection.Render != nil {
		r.Collection.Render(c, r, view)
	}
	return view
}

// Get is the standard get.
func Get(c *Call) (Object, error) {
	r, err := c.Target()
	if err != nil {
		return nil, err
	}
	if r = c.visible(r); r == nil {
		return nil, c.missing(c.Name)
	}
	return c.View(r), nil
}

// List is the standard list. A "-" in the parent matches any segment.
func List(c *Call) (Object, error) {
	if err := c.checkParent(c.Name); err != nil {
		return nil, err
	}
	want := strings.Split(c.Name, "/")
	prefix, _, _ := strings.Cut(c.Name+"/", "/-/")
	page, answer, err := c.page(func(after string) iter.Seq[*Resource] { return c.cloud.scan(c.Collection, prefix, after) },
		func(r *Resource) bool {
			return slices.EqualFunc(want, strings.Split(r.Name, "/")[:len(want)], func(w, have string) bool { return w == "-" || w == have })
		})
	if err != nil || len(page) == 0 {
		return answer, err
	}
	field, itemSchema := c.listField(c.route.Response)
	var items []Object
	for _, r := range page {
		view := c.View(r)
		// Some lists, such as BigQuery's, hold summaries.
		maps.DeleteFunc(view, func(name string, _ any) bool { return c.route.api.Schemas[itemSchema][name] == nil })
		items = append(items, view)
	}
	answer[field] = items
	return answer, nil
}

// aggregatedList is compute's list across regions and zones.
func aggregatedList(c *Call) (Object, error) {
	page, answer, err := c.page(func(after string) iter.Seq[*Resource] {
		var found []*Resource
		for _, col := range catalog[c.Service].collections {
			if col.schema == c.Collection.schema {
				found = slices.AppendSeq(found, c.cloud.scan(col, c.Name+"/", after))
			}
		}
		slices.SortFunc(found, func(a, b *Resource) int { return strings.Compare(a.Name, b.Name) })
		return slices.Values(found)
	}, func(*Resource) bool { return true })
	if err != nil {
		return nil, err
	}
	field, _ := c.listField(c.route.api.Schemas[c.route.Response]["items"].Items.Ref)
	scopes := Object{}
	for _, r := range page {
		at := strings.TrimPrefix(r.Parent(), c.Name+"/") + "." + field
		scopes.Set(at, append(scopes.List(at), c.View(r)))
	}
	answer["items"] = scopes
	return answer, nil
}

// listField returns the field of a response that holds the items, and their schema.
func (c *Call) listField(response string) (field, itemSchema string) {
	schema := c.route.api.Schemas[response]
	for _, name := range slices.Sorted(maps.Keys(schema)) {
		if f := schema[name]; f.Type == apis.Array && f.Items.Ref != "" && (field == "" || f.Items.Ref == c.Collection.schema) {
			field, itemSchema = name, f.Items.Ref
		}
	}
	return field, itemSchema
}

// page returns the resources of the page asked for, and the answer without them.
func (c *Call) page(from func(after string) iter.Seq[*Resource], keep func(*Resource) bool) ([]*Resource, Object, error) {
	size, _ := strconv.Atoi(cmp.Or(c.Query.Get("pageSize"), c.Query.Get("maxResults")))
	if size < 0 {
		return nil, nil, Invalid("The page size must not be negative.")
	}
	size = min(cmp.Or(size, c.Collection.PageSize), c.Collection.MaxPageSize)

	// A token is good only for the list that gave it.
	list := c.Name + "?" + c.Project + "&" + c.Query.Get("filter") + "\n"
	token, err := base64.RawURLEncoding.DecodeString(c.Query.Get("pageToken"))
	after, isOurs := strings.CutPrefix(string(token), list)
	if err != nil || len(token) > 0 && !isOurs {
		return nil, nil, Invalid("Invalid page token.")
	}
	listed := c.Collection.Listed
	if listed == nil {
		filter, err := ParseFilter(c.Query.Get("filter"))
		if err != nil {
			return nil, nil, err
		}
		listed = func(_ *Call, r *Resource) bool { return filter(r.Data) }
	}

	answer := Object{}
	if c.Service == "compute" || c.Service == "storage" {
		answer["kind"] = c.Service + "#" + lowerFirst(c.route.Response)
	}
	var page []*Resource
	for r := range from(after) {
		if r = c.visible(r); r == nil || !keep(r) || !listed(c, r) {
			continue
		}
		if len(page) == size && c.route.Query["pageToken"] != nil {
			answer["nextPageToken"] = base64.RawURLEncoding.EncodeToString([]byte(list + page[size-1].Name))
			break
		}
		page = append(page, r)
	}
	return page, answer, nil
}

// MatchesFilter reports whether r passes the call's filter parameter.
func (c *Call) MatchesFilter(r *Resource) bool {
	filter, err := ParseFilter(c.Query.Get("filter"))
	return err == nil && filter(r.Data)
}
