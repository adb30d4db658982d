package services

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "bigquery/v2", Name: "tables", IDPattern: `[\pL\pM\pN\p{Pc}\p{Pd} ]+`, GoesWithParent: true,
		Asset:    "bigquery.googleapis.com/Table",
		ID:       func(_ *sim.Call, data sim.Object) string { return data.Str("tableReference.tableId") },
		Required: []string{"tableReference.projectId", "tableReference.datasetId"},
		Defaults: sim.Object{
			"kind": "bigquery#table", "numBytes": "0", "numLongTermBytes": "0", "numRows": "0",
			"externalDataConfiguration?.compression": "NONE",
			"view?.useLegacySql":                     true,
			"materializedView?.enableRefresh":        true,
			"materializedView?.refreshIntervalMs":    "1800000",
		},
		Immutable: []string{"tableReference", "rangePartitioning", "timePartitioning.type", "timePartitioning.field", "materializedView.query"},
		Refs:      []sim.Ref{{Field: "encryptionConfiguration.kmsKeyName", Service: "cloudkms", Weak: true}},
		Prepare:   prepareTable,
	})
}

func prepareTable(c *sim.Call, old, next *sim.Resource) error {
	data, dataset := next.Data, c.Find("bigquery", next.Parent()).Data
	stampBigQueryTimes(data)
	data["id"] = next.Project + ":" + path.Base(next.Parent()) + "." + next.ID()
	data["selfLink"], data["location"] = "https://bigquery.googleapis.com/bigquery/v2/"+next.Name, dataset["location"]

	data["type"] = "TABLE"
	for field, tableType := range map[string]string{"view": "VIEW", "materializedView": "MATERIALIZED_VIEW", "externalDataConfiguration": "EXTERNAL"} {
		if data.Has(field) {
			data["type"] = tableType
		}
	}
	var before sim.Object
	switch {
	case old == nil && data.Str("type") == "TABLE" && dataset.Has("defaultEncryptionConfiguration"):
		data.Default("encryptionConfiguration", dataset["defaultEncryptionConfiguration"])
	case old != nil && old.Data.Str("type") != data.Str("type"):
		return sim.Invalid("Cannot change the type of table %s.", data["id"])
	case old != nil:
		before = old.Data
	}
	if data.Has("expirationTime") && data.Int("expirationTime") < data.Int("creationTime") {
		return sim.Invalid("The expiration time is in the past.")
	}
	if filter := cmp.Or(c.Body.Get("requirePartitionFilter"), c.Body.Get("timePartitioning.requirePartitionFilter")); filter != nil {
		data["requirePartitionFilter"] = filter
		data.Delete("timePartitioning.requirePartitionFilter")
	}
	if source := data.Obj("externalDataConfiguration"); source.Has("schema") {
		if data.Has("schema") {
			return sim.Invalid("The schema must be given for the table or for its external data, not for both.")
		}
		data["schema"] = source["schema"]
		source.Delete("schema")
	}
	return prepareTableSchema(data, before, dataset.Str("defaultCollation"))
}

var selectList = regexp.MustCompile(`(?is)select\s+(?:distinct\s+)?(.+?)(?:\s+from\s|$)`)

func prepareTableSchema(data, before sim.Object, collation string) error {
	columns, existing := data.Objects("schema.fields"), before.Objects("schema.fields")
	if query := cmp.Or(data.Str("view.query"), data.Str("materializedView.query")); query != "" {
		if before == nil && len(columns) > 0 {
			return sim.Invalid("Schema field shouldn't be used as input with a view")
		}
		selected := selectList.FindStringSubmatch(query)
		if selected == nil {
			return sim.Invalid("Syntax error in the query of the view.").Because("invalidQuery")
		}
		// The query decides which columns there are. Their types are not worked out.
		var derived []sim.Object
		for expression := range strings.SplitSeq(selected[1], ",") {
			expression = strings.TrimSpace(expression)
			name := expression[strings.LastIndexAny(expression, " .")+1:]
			column := columnNamed(columns, name)
			if column == nil {
				column = sim.Object{"name": name, "type": "STRING", "mode": "NULLABLE"}
			}
			derived = append(derived, column)
		}
		data.Set("schema.fields", derived)
		return nil
	}
	if data.Str("type") == "EXTERNAL" {
		existing = nil // no stored data depends on them
	}
	if err := evolveColumns(columns, existing, collation); err != nil {
		return err
	}
	for _, name := range append(data.Strings("clustering.fields"), data.Str("timePartitioning.field"), data.Str("rangePartitioning.field")) {
		if name != "" && columnNamed(columns, name) == nil {
			return sim.Invalid("The field %s specified for partitioning or clustering cannot be found in the schema.", name)
		}
	}
	return nil
}

func columnNamed(columns []sim.Object, name string) sim.Object {
	if i := slices.IndexFunc(columns, func(column sim.Object) bool { return strings.EqualFold(column.Str("name"), name) }); i >= 0 {
		return columns[i]
	}
	return nil
}

var (
	legacyColumnTypes = map[string]string{"INT64": "INTEGER", "FLOAT64": "FLOAT", "BOOL": "BOOLEAN", "STRUCT": "RECORD"}
	columnTypes       = strings.Fields("STRING BYTES INTEGER FLOAT BOOLEAN TIMESTAMP DATE TIME DATETIME GEOGRAPHY NUMERIC BIGNUMERIC JSON RECORD RANGE")
)

// evolveColumns respells columns, and allows only what needs no rewrite of the data.
func evolveColumns(columns, existing []sim.Object, collation string) error {
	const mismatch = "Provided Schema does not match Table. "
	for _, column := range existing {
		if columnNamed(columns, column.Str("name")) == nil {
			return sim.Invalid(mismatch+"Field %s is missing in new schema", column.Str("name"))
		}
	}
	for _, column := range columns {
		name, columnType := column.Str("name"), strings.ToUpper(column.Str("type"))
		column["type"] = cmp.Or(legacyColumnTypes[columnType], columnType)
		if column.Has("mode") {
			column["mode"] = strings.ToUpper(column.Str("mode"))
		}
		was := columnNamed(existing, name)
		mode, oldMode := cmp.Or(column.Str("mode"), "NULLABLE"), cmp.Or(was.Str("mode"), "NULLABLE")
		switch {
		case !slices.Contains(columnTypes, column.Str("type")):
			return sim.Invalid("Invalid value for type: %s is not a valid value", columnType)
		case was == nil && len(existing) > 0 && mode == "REQUIRED":
			return sim.Invalid(mismatch+"Cannot add required field %s to an existing schema", name)
		case was != nil && was["type"] != column["type"]:
			return sim.Invalid(mismatch+"Field %s has changed type from %s to %s", name, was["type"], column["type"])
		case was != nil && mode != oldMode && (oldMode != "REQUIRED" || mode != "NULLABLE"):
			return sim.Invalid(mismatch+"Field %s has changed mode from %s to %s", name, oldMode, mode)
		case was == nil && collation != "" && column["type"] == "STRING":
			column.Default("collation", collation)
		}
		// Tags stay unless an empty list replaces them.
		if !column.Has("policyTags") {
			column.Set("policyTags", was.Get("policyTags"))
		} else if len(column.List("policyTags.names")) == 0 {
			column.Delete("policyTags")
		}
		if err := evolveColumns(column.Objects("fields"), was.Objects("fields"), collation); err != nil {
			return err
		}
	}
	return nil
}
