package bigquery

import "github.com/holdfast-gcp/holdfast/adapters/driver"

var routine = driver.Kind{
	Name:  "BigQueryRoutine",
	API:   "bigquery/v2 routines",
	Path:  "projects/{project}/datasets/{spec.datasetRef.id}/routines/{id}",
	Asset: "bigquery.googleapis.com/Routine",
	Identity: map[string]string{
		"routineReference.projectId": "{project}", "routineReference.datasetId": "{spec.datasetRef.id}", "routineReference.routineId": "{id}",
	},
	Unlisted: true,
	Plain:    "description determinismLevel importedLibraries",
	Fields: driver.Fields{
		"projectRef":      driver.ProjectRef,
		"datasetRef":      {Ref: "BigQueryDataset", Required: true},
		"routineType":     {Immutable: true},
		"language":        {Absent: "SQL"},
		"definitionBody":  {Required: true, Same: driver.SameTrimmed},
		"returnType":      embedded,
		"returnTableType": embedded,

		"arguments":              {Only: "name mode"},
		"arguments.argumentKind": {Default: "FIXED_TYPE", Absent: "FIXED_TYPE"},
		"arguments.dataType":     embedded,
	},
	Outputs: "creationTime lastModifiedTime",
}
