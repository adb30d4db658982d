package bigquery

import (
	"context"
	"slices"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

const external = "externalDataConfiguration"

var table = driver.Kind{
	Name:      "BigQueryTable",
	API:       "bigquery/v2 tables",
	Path:      "projects/{project}/datasets/{spec.datasetRef.id}/tables/{id}",
	Asset:     "bigquery.googleapis.com/Table",
	Spellings: []string{"{project}:{spec.datasetRef.id}.{id}", "{project}.{spec.datasetRef.id}.{id}"},
	Identity: map[string]string{
		"tableReference.projectId": "{project}", "tableReference.datasetId": "{spec.datasetRef.id}", "tableReference.tableId": "{id}",
	},
	Unlisted:  true,
	Ignorable: []engine.Path{inColumns + "policyTags", inColumns + "dataPolicies"},
	Plain:     "description friendlyName labels maxStaleness requirePartitionFilter",
	Fields: driver.Fields{
		driver.Labels:       {},
		"datasetRef":        {Ref: "BigQueryDataset", Required: true},
		"schema":            schema,
		"clustering":        {To: "clustering.fields"},
		"expirationTime":    {Convert: zeroIsNever},
		"rangePartitioning": {Immutable: true},

		"timePartitioning.type":         {Required: true, Immutable: true},
		"timePartitioning.field":        {Immutable: true},
		"timePartitioning.expirationMs": {Convert: zeroIsNever},

		"encryptionConfiguration.kmsKeyRef":     kmsKey,
		"encryptionConfiguration.kmsKeyVersion": {Inert: "BigQuery picks the version of the key"},

		"tableConstraints.foreignKeys":                  {Set: true},
		"tableConstraints.foreignKeys.name":             {Computed: true},
		"tableConstraints.foreignKeys.columnReferences": {Type: driver.Object},

		"view":                           {Only: "query"},
		"view.query":                     {Required: true, Same: driver.SameTrimmed},
		"view.useLegacySql":              {Absent: true},
		"materializedView":               {Only: "allowNonIncrementalDefinition refreshIntervalMs"},
		"materializedView.query":         {Required: true, Immutable: true, Same: driver.SameTrimmed},
		"materializedView.enableRefresh": {Absent: true},

		external:                                {Omit: "bigtableOptions"},
		external + ".schema":                    schema,
		external + ".sourceUris":                {Required: true, Set: true},
		external + ".compression":               {Absent: "NONE"},
		external + ".connectionId":              {Same: sameConnection},
		external + ".fileSetSpecType":           {Absent: "FILE_SET_SPEC_TYPE_FILE_SYSTEM_MATCH"},
		external + ".jsonOptions.encoding":      {Absent: "UTF-8"},
		external + ".csvOptions.encoding":       {Absent: "UTF-8"},
		external + ".csvOptions.fieldDelimiter": {Absent: ","},
		external + ".csvOptions.quote":          {Absent: `"`},
	},
	Outputs: "creationTime etag lastModifiedTime location numBytes numLongTermBytes numRows observedState selfLink type",
	Status:  driver.Fields{"externalRef": {As: "{name}"}},
	Hooks: driver.Hooks{
		Prepare: prepareTable,
		Adjust:  adjustTable,
		Plan:    describeViewLater,
		Create:  createTable,
		Verbs:   map[string]driver.Write{"": patchTable},
		Export:  func(_ *driver.Resource, obj *engine.Object) { delete(obj.Spec, "labels") }, // metadata has them
	},
}

func prepareTable(_ context.Context, r *driver.Resource) error {
	driver.Put(r.Want, "labels."+driver.ManagedLabel, "true") // spec.labels has replaced the others
	source, _ := r.Want[external].(driver.JSON)
	for _, block := range []driver.JSON{r.Want, source} {
		if block["schema"] == nil {
			delete(block, "schema") // empty text gives no schema; it does not ask for the columns to go
		}
	}
	if partitioning, _ := r.Want["timePartitioning"].(driver.JSON); partitioning["requirePartitionFilter"] != nil && r.Want["requirePartitionFilter"] != nil {
		partitioning["requirePartitionFilter"] = r.Want["requirePartitionFilter"] // its successor
	}
	return nil
}

// adjustTable puts in Live the values that BigQuery takes in one place and reports in another.
func adjustTable(_ context.Context, r *driver.Resource) error {
	if partitioning, _ := r.Live["timePartitioning"].(driver.JSON); partitioning != nil && r.Live["requirePartitionFilter"] != nil {
		copyField(partitioning, r.Live, "requirePartitionFilter")
	}
	if driver.Get(r.Want, external+".schema") != nil && r.Live[external] != nil && r.Live["schema"] != nil {
		driver.Put(r.Live, external+".schema", r.Live["schema"])
	}
	alignSchema(r, "schema")
	alignSchema(r, external+".schema")
	return nil
}

func isView(table driver.JSON) bool { return table["view"] != nil || table["materializedView"] != nil }

// describeViewLater leaves a view's schema to an update. A create refuses it,
// as the query decides the columns and a schema can only describe them.
func describeViewLater(_ context.Context, r *driver.Resource, plan *engine.Plan) error {
	if plan.Action == engine.Create && isView(r.Want) {
		plan.Next = slices.DeleteFunc(plan.Next, func(path engine.Path) bool { return path == "spec.schema" })
	}
	return nil
}

func createTable(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	if isView(call.Body) {
		delete(call.Body, "schema")
	}
	return r.Call(ctx, call)
}

func patchTable(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	patch := r.Patch()
	if view, _ := patch["view"].(driver.JSON); view != nil && view["useLegacySql"] == nil {
		view["useLegacySql"] = driver.Get(r.Live, "view.useLegacySql") != false // a query without it is read as legacy SQL
	}
	if source, _ := patch[external].(driver.JSON); source["schema"] != nil {
		patch["schema"] = source["schema"] // where an existing table has it
		delete(source, "schema")
	}
	if columns, isSet := driver.Get(patch, "clustering.fields").([]any); isSet && len(columns) == 0 {
		patch["clustering"] = nil
	}
	return r.Call(ctx, driver.Call{Method: "patch", Body: patch})
}
