package bigquery

import (
	"cmp"
	"context"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// basicRoles are what BigQuery answers with, whichever of the two names it was given.
var basicRoles = map[string]string{
	"roles/bigquery.dataOwner": "OWNER", "roles/bigquery.dataEditor": "WRITER", "roles/bigquery.dataViewer": "READER",
}

var memberFields = []string{"userByEmail", "groupByEmail", "domain", "specialGroup", "iamMember"}

// grant is who an entry of an access list is for, and as what, however it is spelt.
type grant struct{ role, member string }

func grantOf(entry driver.JSON) grant {
	role := driver.Text(entry, "role")
	g := grant{role: cmp.Or(basicRoles[role], role)}
	for _, field := range memberFields {
		member := driver.Text(entry, field)
		if member == "" {
			continue
		}
		if field == "iamMember" {
			field, member = asOwnField(member)
		}
		if field != "iamMember" {
			member = strings.ToLower(member)
		}
		g.member += field + ":" + member + " "
	}
	return g
}

// asOwnField returns the field that BigQuery moves an iamMember to, and its value there.
func asOwnField(member string) (field, value string) {
	switch kind, address, _ := strings.Cut(member, ":"); kind {
	case "user", "serviceAccount":
		return "userByEmail", address
	case "group":
		return "groupByEmail", address
	case "domain":
		return "domain", address
	case "allAuthenticatedUsers", "projectOwners", "projectReaders", "projectWriters":
		return "specialGroup", kind
	}
	return "iamMember", member
}

// spellAccessAsLive gives each wanted grant the dataset's spelling of it, if the dataset has it.
func spellAccessAsLive(_ context.Context, r *driver.Resource) error {
	spellings := map[grant]driver.JSON{}
	for _, entry := range driver.Items(r.Live, "access") {
		spellings[grantOf(entry)] = entry
	}
	for _, entry := range driver.Items(r.Want, "access") {
		if live := spellings[grantOf(entry)]; live != nil {
			for _, field := range append([]string{"role"}, memberFields...) {
				copyField(entry, live, field)
			}
		}
	}
	return nil
}
