package dns

import (
	"context"
	"net/url"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// mostSingleReads is the number of records above which listing their zone is taken to cost less.
const mostSingleReads = 3

// listRecords returns every record of r's zone.
func listRecords(ctx context.Context, r *driver.Resource) (map[engine.Name]driver.JSON, error) {
	return findRecords(ctx, r, url.Values{"maxResults": {"1000"}})
}

func findRecords(ctx context.Context, r *driver.Resource, query url.Values) (map[engine.Name]driver.JSON, error) {
	records, err := r.List(ctx, driver.Call{Method: "list", Query: query})
	zone := "//dns.googleapis.com/" + r.Expand(zoneOfRecord)
	byName := make(map[engine.Name]driver.JSON, len(records))
	for _, record := range records {
		name := driver.Segment(strings.ToLower(driver.Text(record, "name")))
		byName[engine.Name(zone+"/rrsets/"+name+"/"+driver.Text(record, "type"))] = record
	}
	return byName, err
}

// readRecords always lists, because a get does not tell a missing record from a missing zone.
func readRecords(ctx context.Context, batch []*driver.Resource) (lives []driver.JSON, err error) {
	var found map[engine.Name]driver.JSON
	if len(batch) > mostSingleReads {
		if found, err = listRecords(ctx, batch[0]); err != nil {
			return nil, err
		}
	}
	for _, r := range batch {
		if len(batch) <= mostSingleReads {
			name := strings.ReplaceAll(r.Expand("{spec.name}"), "%2F", "/")
			if found, err = findRecords(ctx, r, url.Values{"name": {name}, "type": {r.Expand("{spec.type}")}}); err != nil {
				return nil, err
			}
		}
		lives = append(lives, found[r.FullName()])
	}
	return lives, nil
}

// change is applied whole or not at all, and only if its deletions are exactly
// what the zone holds. So it cannot overwrite what it has not seen.
type change struct{ additions, deletions []any }

func (c change) submit(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	body := driver.JSON{}
	if len(c.additions) > 0 {
		body["additions"] = c.additions
	}
	if len(c.deletions) > 0 {
		body["deletions"] = c.deletions
	}
	return r.Call(ctx, driver.Call{Method: "changes.create", Body: body})
}

func writeRecords(ctx context.Context, batch []*driver.Resource) (driver.Result, error) {
	var c change
	included := map[engine.Name]bool{}
	for _, r := range batch {
		if included[r.FullName()] {
			continue // a co-owner, which wants the same
		}
		included[r.FullName()] = true
		switch r.Action {
		case engine.Create:
			c.additions = append(c.additions, r.NewValue())
		case engine.Update:
			record := r.Merged()
			eachBlock(record, func(block driver.JSON) { delete(block, "signatureRrdatas") }) // they sign the old data
			c.additions, c.deletions = append(c.additions, record), append(c.deletions, r.Live)
		case engine.Delete:
			c.deletions = append(c.deletions, r.Live)
		}
	}
	return c.submit(ctx, batch[0])
}

// eachBlock visits the objects in a value, at any depth.
func eachBlock(value any, visit func(driver.JSON)) {
	switch value := value.(type) {
	case driver.JSON:
		visit(value)
		for _, member := range value {
			eachBlock(member, visit)
		}
	case []any:
		for _, item := range value {
			eachBlock(item, visit)
		}
	}
}
