package services

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "bigquery/v2", Name: "datasets", IDPattern: `\w+`,
		Asset: "bigquery.googleapis.com/Dataset", AssetLacks: []string{"access"},
		ID:        func(_ *sim.Call, data sim.Object) string { return data.Str("datasetReference.datasetId") },
		Defaults:  sim.Object{"kind": "bigquery#dataset", "location": "US", "maxTimeTravelHours": "168", "type": "DEFAULT"},
		Immutable: []string{"location", "datasetReference"},
		Refs:      []sim.Ref{{Field: "defaultEncryptionConfiguration.kmsKeyName", Service: "cloudkms", Weak: true}},
		Prepare:   prepareDataset,
		CanDelete: func(c *sim.Call, r *sim.Resource) error {
			if len(c.Under("bigquery", r.Name+"/")) > 0 && c.Query.Get("deleteContents") != "true" {
				return sim.Invalid("Dataset %s:%s is still in use", r.Project, r.ID()).Because("resourceInUse")
			}
			return nil
		},
	})
	sim.Register(sim.Collection{
		API: "bigquery/v2", Name: "routines", IDPattern: `\w{1,256}`, GoesWithParent: true,
		Asset:     "bigquery.googleapis.com/Routine",
		ID:        func(_ *sim.Call, data sim.Object) string { return data.Str("routineReference.routineId") },
		Defaults:  sim.Object{"language": "SQL"},
		Required:  []string{"routineReference.projectId", "routineReference.datasetId", "routineType", "definitionBody"},
		Immutable: []string{"routineType"},
		Prepare: func(_ *sim.Call, _, next *sim.Resource) error {
			for _, argument := range next.Data.Objects("arguments") {
				if !argument.Has("dataType") && cmp.Or(argument.Str("argumentKind"), "FIXED_TYPE") == "FIXED_TYPE" {
					return sim.Invalid("Argument %s must have a data type.", argument.Str("name"))
				}
			}
			if next.Data.Has("returnTableType") && next.Data.Str("routineType") != "TABLE_VALUED_FUNCTION" {
				return sim.Invalid("Only a table-valued function has a return table type.")
			}
			stampBigQueryTimes(next.Data)
			return nil
		},
	})
}

func stampBigQueryTimes(data sim.Object) {
	now := strconv.FormatInt(time.Now().UnixMilli(), 10)
	data.Default("creationTime", now)
	data["lastModifiedTime"] = now
}

func prepareDataset(c *sim.Call, old, next *sim.Resource) error {
	data := next.Data
	stampBigQueryTimes(data)
	data.Set("datasetReference.projectId", next.Project)
	data["id"], data["selfLink"] = next.Project+":"+next.ID(), "https://bigquery.googleapis.com/bigquery/v2/"+next.Name
	if location := data.Str("location"); len(location) == len("US") {
		data["location"] = strings.ToUpper(location)
	}

	if data.Int("defaultTableExpirationMs") == 0 {
		data.Delete("defaultTableExpirationMs")
	} else if data.Int("defaultTableExpirationMs") < time.Hour.Milliseconds() {
		return sim.Invalid("The default table expiration must be at least one hour.")
	}
	if hours := data.Int("maxTimeTravelHours"); hours < 48 || hours > 168 || hours%24 != 0 {
		return sim.Invalid("Max time travel hours must be a multiple of 24, from 48 to 168.")
	}

	if old == nil && !data.Has("access") {
		data.Set("access", []sim.Object{
			{"role": "WRITER", "specialGroup": "projectWriters"}, {"role": "OWNER", "specialGroup": "projectOwners"},
			{"role": "OWNER", "userByEmail": c.Account}, {"role": "READER", "specialGroup": "projectReaders"},
		})
	}
	return normaliseDatasetAccess(c, data)
}

// normaliseDatasetAccess respells and reorders the list, as BigQuery does.
func normaliseDatasetAccess(c *sim.Call, data sim.Object) error {
	basic := map[string]string{"roles/bigquery.dataOwner": "OWNER", "roles/bigquery.dataEditor": "WRITER", "roles/bigquery.dataViewer": "READER"}
	ownField := map[string]string{"user": "userByEmail", "serviceAccount": "userByEmail", "group": "groupByEmail", "domain": "domain"}
	entries := data.Objects("access")
	for _, entry := range entries {
		if role := basic[entry.Str("role")]; role != "" {
			entry["role"] = role
		}
		if kind, address, _ := strings.Cut(entry.Str("iamMember"), ":"); ownField[kind] != "" {
			entry[ownField[kind]] = address
			entry.Delete("iamMember")
		}
		grantees := slices.DeleteFunc([]string{"userByEmail", "groupByEmail", "domain", "specialGroup", "iamMember", "view", "routine", "dataset"},
			func(field string) bool { return !entry.Has(field) })
		if len(grantees) != 1 {
			return sim.Invalid("An access entry must have exactly one of userByEmail, groupByEmail, domain, specialGroup, iamMember, view, routine or dataset.")
		}
		if entry.Has("condition") && c.Query.Get("accessPolicyVersion") != "3" && c.Body.Has("access") {
			return sim.Invalid("An access entry with a condition needs access policy version 3.")
		}
		for _, field := range []string{"userByEmail", "groupByEmail"} {
			if entry.Has(field) {
				entry[field] = strings.ToLower(entry.Str(field))
			}
		}
	}
	if !slices.ContainsFunc(entries, func(entry sim.Object) bool { return entry.Str("role") == "OWNER" }) {
		return sim.Invalid("Dataset must have at least one owner.")
	}
	slices.SortStableFunc(entries, func(a, b sim.Object) int { return strings.Compare(a.Str("role"), b.Str("role")) })
	data.Set("access", entries)
	return nil
}
