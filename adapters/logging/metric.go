package logging

import (
	"context"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

var metric = driver.Kind{
	Name:      "LoggingLogMetric",
	API:       "logging/v2 projects.metrics",
	Path:      "projects/{project}/metrics/{id}",
	Asset:     "logging.googleapis.com/LogMetric",
	Aliases:   []string{"//logging.googleapis.com/projects/{projectNumber}/metrics/{id}"},
	SlashInID: true,
	Plain:     "description disabled labelExtractors valueExtractor",
	Fields: driver.Fields{
		"projectRef":          driver.ProjectRef,
		"filter":              {Required: true, Same: driver.SameTrimmed},
		"loggingLogBucketRef": {To: "bucketName", Ref: "LoggingLogBucket"},

		"bucketOptions.explicitBuckets":    {Excludes: "exponentialBuckets linearBuckets"},
		"bucketOptions.exponentialBuckets": {Excludes: "explicitBuckets linearBuckets"},
		"bucketOptions.linearBuckets":      {Excludes: "explicitBuckets exponentialBuckets"},

		"metricDescriptor":                  {Only: "displayName launchStage unit"},
		"metricDescriptor.metadata":         {Only: "ingestDelay samplePeriod"},
		"metricDescriptor.metricKind":       {Immutable: true},
		"metricDescriptor.valueType":        {Immutable: true},
		"metricDescriptor.labels":           {KeyedBy: "key"},
		"metricDescriptor.labels.valueType": {Default: "STRING", Absent: "STRING"},
	},
	Outputs: "createTime updateTime",
	Status:  driver.Fields{"metricDescriptor": {Only: "description monitoredResourceTypes name type"}},
	Hooks:   driver.Hooks{Adjust: assumeUnreported},
}

// assumeUnreported covers the parts of a descriptor that Cloud Logging accepts and
// never shows. They go with every write, and are not the cause of one.
func assumeUnreported(_ context.Context, r *driver.Resource) error {
	for _, path := range []string{"metricDescriptor.launchStage", "metricDescriptor.metadata"} {
		if wanted := driver.Get(r.Want, path); wanted != nil && driver.Get(r.Live, path) == nil {
			driver.Put(r.Live, path, wanted)
		}
	}
	return nil
}
