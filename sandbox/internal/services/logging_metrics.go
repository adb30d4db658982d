package services

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/sandbox/internal/sim"
)

func init() {
	sim.Register(sim.Collection{
		API: "logging/v2", Name: "projects.metrics", IDPattern: `[\w.,+!*'()%-]{1,100}`,
		Asset: "logging.googleapis.com/LogMetric", AssetName: "{numberName}",
		Required:  []string{"filter"},
		Defaults:  sim.Object{"metricDescriptor.metricKind": "DELTA", "metricDescriptor.valueType": "INT64", "metricDescriptor.unit": "1"},
		InputOnly: []string{"metricDescriptor.launchStage", "metricDescriptor.metadata"},
		Immutable: []string{"metricDescriptor.metricKind", "metricDescriptor.valueType"},
		Refs:      []sim.Ref{{Field: "bucketName", Weak: true}},
		Prepare:   prepareLogMetric,
	})
}

func prepareLogMetric(_ *sim.Call, old, next *sim.Resource) error {
	data, descriptor := next.Data, next.Data.Obj("metricDescriptor")
	data["name"] = strings.ReplaceAll(next.ID(), "%2F", "/")
	descriptor["type"] = "logging.googleapis.com/user/" + data.Str("name")
	descriptor["name"] = next.Parent() + "/metricDescriptors/" + descriptor.Str("type")
	descriptor.Set("description", data["description"])

	labels, isDistribution := descriptor.Objects("labels"), descriptor.Str("valueType") == "DISTRIBUTION"
	switch {
	case isDistribution != data.Has("valueExtractor") || isDistribution != data.Has("bucketOptions"):
		return sim.Invalid("A value extractor and bucket options go with a distribution, and with nothing else.")
	case len(data.Obj("bucketOptions")) > 1:
		return sim.Invalid("Only one kind of bucket options can be set.")
	case len(labels) != len(data.Obj("labelExtractors")):
		return sim.Invalid("Each label needs an extractor, and each extractor a label.")
	}
	for _, label := range labels {
		if label.Str("valueType") == "STRING" {
			label.Delete("valueType") // the enum's zero
		}
	}
	if old != nil {
		for _, was := range old.Data.Objects("metricDescriptor.labels") {
			if slices.ContainsFunc(labels, func(l sim.Object) bool { return l["key"] == was["key"] && l["valueType"] != was["valueType"] }) {
				return sim.Invalid("The type of label %s cannot be changed.", was["key"])
			}
		}
	}
	_, err := sim.ParseFilter(data.Str("filter"))
	return err
}
